#pragma once
inline int counter;
inline int next() { return ++counter; }
inline int digits(int a, int b) { return 10 * a + b; }
#define DRAW_PAIR digits(next(), next())
#define DIGITS(a, b) digits(a, b)
template <class T> int drawBoth(T &source) { return digits(source(), source()); }
int nextElsewhere();
int pairElsewhere();
