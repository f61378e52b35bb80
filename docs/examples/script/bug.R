prices <- data.frame(item = c("tea", "jam", "oil"), price = c("2.5", "4", "7"))
rate <- 0.2

label <- function(item) toupper(item)

with_tax <- function(table) {
  message("rows: ", nrow(table))
  names <- label(table$item)
  gross <- table$price * (1 + rate)
  setNames(round(gross, 2), names)
}

print(label("receipt"))
print(with_tax(prices))
