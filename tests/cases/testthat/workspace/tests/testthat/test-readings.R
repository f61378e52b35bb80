summer <- c(21, 25, 19)

test_that("a spread ignores gaps", {
  expect_equal(spread(c(summer, NA)), 6)
})

test_that("a spread isn't fooled by frost (< 0)", {
  expect_equal(spread(summer), 6)
  station <- list(name = "Tromsø", height = 10)
  expect_named(station, c("name", "height"))
  winter <- c(2, -5)
  expect_length(winter, 2)
  expect_equal(spread(winter), 7)
})

describe("a summary", {
  it("has two ends", {
    expect_named(summarise(c(32, 50)), c("low", "high"))
  })

  it("takes readings as text", {
    numbers <- summarise(c(41, 50))
    expect_equal(numbers$low, 5)
    typed <- c("32", "212")
    expect_equal(summarise(typed)$high, 100)
  })
})

for (row in list(c(0, 0), c(5, 2), c(7, 3), c(20, 5))) {
  test_that(paste("wind of", row[1], "knots"), {
    expect_type(wind_force(row[1]), "integer")
    expect_equal(wind_force(row[1]), row[2])
  })
}
