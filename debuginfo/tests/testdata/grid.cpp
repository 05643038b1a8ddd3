namespace geo {
struct Grid {
  volatile int *cells;
  int at(unsigned i) const { return cells[i]; }
};
template <class T> T twice(const Grid &grid, T i) { return grid.at(i) * 2; }
} // namespace geo

int main(int argc, char **) { return geo::twice(geo::Grid{(int *)16}, argc * 100000000u); }
