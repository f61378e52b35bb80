GTEST = ["-lgtest", "-lgtest_main", "-pthread"]

cc_library(name = "boxes", hdrs = ["boxes.h"])
cc_test(name = "boxes_test", srcs = ["boxes_test.cc"], linkopts = GTEST, deps = [":boxes"])
cc_test(name = "outdated_test", srcs = ["outdated_test.cc"], linkopts = GTEST, deps = [":boxes"])

py_library(name = "stock", srcs = ["stock.py"])
py_test(name = "stock_test", srcs = ["stock_test.py"], deps = [":stock"])
