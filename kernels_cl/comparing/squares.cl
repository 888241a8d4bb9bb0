// The square of the comparison's map that a point is in. See comparing/squares.py.
int square_of(global const Squares *squares, float x, float y) {
    int column = clamp((int)((x - squares->west) / squares->size), 0, squares->columns - 1);
    return clamp((int)((y - squares->south) / squares->size), 0, squares->rows - 1) * squares->columns + column;
}
