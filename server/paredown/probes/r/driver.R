# Runs the chosen tests of one file, and writes the lines that runners/titled.py reads.
# With PAREDOWN_PIPES it is a server, which loads the package once and forks for each run.
local({
  options(keep.source = TRUE, cli.num_colors = 1, crayon.enabled = FALSE, cli.hyperlink = FALSE)
  home <- Sys.getenv("PAREDOWN_WORKSPACE")
  output <- file.path(Sys.getenv("PAREDOWN_OUTPUT"), "record")
  read_order <- function() {
    jsonlite::read_json(file.path(home, "order.json"))
  }
  write <- function(record, ...) {
    line <- jsonlite::toJSON(list(record = record, ...), auto_unbox = TRUE, null = "null")
    connection <- file(output, "ab")
    on.exit(close(connection))
    writeLines(enc2utf8(line), connection, useBytes = TRUE)
  }
  if (!requireNamespace("testthat", quietly = TRUE)) stop("paredown needs the package testthat")

  order <- read_order()
  names <- character() # of the blocks that are open
  open <- NULL # what the innermost test has come to so far

  # Selection. Only later versions of testthat can do this themselves, and not by pattern.

  is_chosen <- function(names) {
    agrees <- function(patterns) {
      depth <- seq_len(min(length(names), length(patterns)))
      whole <- paste0("\\A(?:", unlist(patterns)[depth], ")\\z")
      all(mapply(grepl, whole, enc2utf8(names[depth]), MoreArgs = list(perl = TRUE)))
    }
    !length(order$chosen) || any(vapply(order$chosen, agrees, logical(1)))
  }

  block <- function(real, title, code, env, is_test) {
    outer <- list(names = names, open = open)
    on.exit({
      names <<- outer$names
      open <<- outer$open
    })
    names <<- c(names, as.character(title))
    if (!is_chosen(names)) {
      if (is_test) write("ran", names = I(names), outcome = "skipped")
      return(invisible(TRUE))
    }
    open <<- if (is_test) list(outcome = "passed", reason = "", errors = list()) else open
    result <- eval(as.call(list(real, title, code)), env)
    if (is_test) do.call(write, c(list("ran", names = I(names)), open))
    invisible(result)
  }

  as_test <- function(real) {
    force(real)
    function(desc, code = NULL, description = desc) {
      block(real, description, substitute(code), parent.frame(), is_test = TRUE)
    }
  }

  as_group <- function(real) {
    force(real)
    function(description, code) {
      # Each group makes its own `it`.
      code <- bquote({
        it <- .(as_test)(it)
        .(substitute(code))
      })
      block(real, description, code, parent.frame(), is_test = FALSE)
    }
  }

  # Failures. A reporter is called while the stack still stands.

  stack <- function() {
    calls <- sys.calls()
    callers <- c("", vapply(calls, function(call) {
      if (is.name(call[[1]])) as.character(call[[1]]) else ""
    }, ""))
    inside_the_test <- seq_along(calls) >= max(which(callers == "block"))
    frames <- lapply(which(inside_the_test), function(at) {
      place <- attr(calls[[at]], "srcref")
      file <- attr(place, "srcfile")
      if (is.null(file$filename) || !nzchar(file$filename)) return(NULL)
      is_absolute <- grepl("^(/|[A-Za-z]:)", file$filename)
      path <- if (is_absolute) file$filename else file.path(file$wd, file$filename)
      sprintf("%s#%d %s", path, place[[1]], callers[[at]])
    })
    paste(unlist(frames), collapse = "\n")
  }

  condition <- function() {
    for (frame in rev(sys.frames())) {
      for (name in intersect(c("e", "cnd"), ls(frame))) {
        found <- tryCatch(frame[[name]], error = function(e) NULL)
        if (inherits(found, "error") && !inherits(found, "expectation")) return(found)
      }
    }
  }

  raised <- function(result) {
    error <- if (inherits(result, "expectation_error")) condition()
    if (is.null(error)) error <- result
    list(type = class(error)[[1]], message = conditionMessage(error), stack = stack())
  }

  note <- function(result) {
    is_problem <- inherits(result, c("expectation_failure", "expectation_error"))
    is_skip <- inherits(result, "expectation_skip")
    if (is.null(open)) {
      if (is_skip || inherits(result, "expectation_error")) {
        write("uncollected", skipped = is_skip, text = conditionMessage(result))
      }
    } else if (is_problem) {
      open$errors[[length(open$errors) + 1]] <<- raised(result)
      open$outcome <<- "failed"
    } else if (is_skip && open$outcome == "passed") {
      open$reason <<- sub("^Reason: ", "", conditionMessage(result))
      # A test with nothing to check has still run to its end.
      if (open$reason != "empty test") open$outcome <<- "skipped"
    }
  }

  Reporter <- R6::R6Class("Paredown", inherit = testthat::Reporter, public = list(
    add_result = function(context, test, result) note(result)
  ))

  # Running

  utils::assignInNamespace("test_that", as_test(testthat::test_that), "testthat")
  utils::assignInNamespace("describe", as_group(testthat::describe), "testthat")
  library(testthat)

  package <- NULL
  if (!is.null(order$package)) {
    if (!requireNamespace("pkgload", quietly = TRUE)) stop("paredown needs the package pkgload")
    pkgload::load_all(order$package, helpers = FALSE, quiet = TRUE)
    package <- pkgload::pkg_name(order$package)
  }

  run <- function(given = read_order()) {
    order <<- given
    tempdir(check = TRUE)
    write("tools", versions = list(
      R = format(getRversion()), testthat = format(utils::packageVersion("testthat"))
    ))
    tryCatch(
      testthat::test_file(order$file, reporter = Reporter$new(), package = package),
      error = function(e) write("uncollected", skipped = FALSE, text = conditionMessage(e))
    )
    write("finished")
    TRUE
  }

  pipes <- strsplit(Sys.getenv("PAREDOWN_PIPES"), " ")[[1]]
  Sys.unsetenv("PAREDOWN_PIPES")
  if (!length(pipes)) return(invisible(run()))

  requests <- file(file.path("/dev/fd", pipes[[1]]), "r", raw = TRUE)
  replies <- file(file.path("/dev/fd", pipes[[2]]), "w", raw = TRUE)

  # R loads and compiles functions as they are used, which each fork would do again.
  rehearse <- function() {
    file <- file.path(home, "rehearsal", "test-rehearsal.R")
    dir.create(dirname(file), showWarnings = FALSE)
    writeLines(c(
      'test_that("2", { local_edition(2); expect_equal(1, 2) })',
      'test_that("3", { local_edition(3); expect_equal(1, 2); expect_equal("a", "b"); stop() })'
    ), file)
    record <- output
    output <<- paste0(file, ".record")
    on.exit(output <<- record)
    for (turn in 1:2) run(list(file = file))
  }
  rehearse()
  while (length(readLines(requests, 1))) {
    done <- suppressWarnings(parallel::mccollect(parallel::mcparallel(run(), mc.set.seed = FALSE)))
    writeLines(if (isTRUE(done[[1]])) "0" else "1", replies)
    flush(replies)
  }
})
