# R prints neither an error's class nor its line, so this notes them in a file.
local({
  own <- c(Sys.getenv("PAREDOWN_R_PROFILE"), ".Rprofile", "~/.Rprofile")
  own <- own[file.exists(own)]
  if (length(own)) sys.source(own[1], globalenv())
})

if (getRversion() >= "4.0.0") globalCallingHandlers(local({
  notes <- Sys.getenv("PAREDOWN_R_NOTES")
  done <- 0
  addTaskCallback(function(...) {
    done <<- done + 1
    TRUE
  })
  note <- function(condition) {
    calls <- vapply(sys.calls()[-sys.nframe()], function(call) deparse(call[[1]])[1], "")
    script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE)[1])
    script <- gsub("~+~", " ", script, fixed = TRUE)
    line <- tryCatch(
      suppressWarnings(attr(parse(script, keep.source = TRUE), "srcref")[[done + 1]][1]),
      error = function(ignored) 0
    )
    writeLines(c(class(condition)[1], script, sprintf("%d", max(line, 0)), calls), notes)
  }
  list(error = note, interrupt = note)
}, new.env(parent = baseenv())))
