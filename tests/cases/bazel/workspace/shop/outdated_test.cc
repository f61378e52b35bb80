#include <gtest/gtest.h>

#include "shop/boxes.h"

TEST(Packing, OneItem) { EXPECT_EQ(Boxes(1, 10), 1); }

TEST(Packing, ByTens) {
  EXPECT_GT(Boxes(5, 10), 0);
  Boxes(20);
}
