#pragma once

inline int Boxes(int count, int per_box) { return count / per_box + 1; }
