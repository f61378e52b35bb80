spread <- function(readings) {
  max(readings, na.rm = TRUE) - min(readings, na.rm = TRUE)
}

celsius <- function(reading) {
  (as.numeric(reading) - 32) * 5 / 9
}

summarise <- function(readings) {
  degrees <- celsius(readings)
  list(low = min(degrees), high = max(degrees))
}

wind_force <- function(knots) {
  findInterval(knots, c(1, 4, 7, 11, 17))
}
