// Comes before every file of Luau. Its interpreter, its native code and its compiler then all call the functions that
// lib.rs gives them, in place of the system's. Until it has, they are the system's.
#pragma once

#include <cmath>
#include <math.h>

extern "C" {
inline double (*hotwit_maths_of_one[])(double) = {acos, asin, atan, cos, cosh, exp, log, log10, log2, sin, sinh, tan, tanh};
inline double (*hotwit_maths_of_two[])(double, double) = {atan2, pow};
}

inline double hotwit_acos(double x) { return hotwit_maths_of_one[0](x); }
inline double hotwit_asin(double x) { return hotwit_maths_of_one[1](x); }
inline double hotwit_atan(double x) { return hotwit_maths_of_one[2](x); }
inline double hotwit_cos(double x) { return hotwit_maths_of_one[3](x); }
inline double hotwit_cosh(double x) { return hotwit_maths_of_one[4](x); }
inline double hotwit_exp(double x) { return hotwit_maths_of_one[5](x); }
inline double hotwit_log(double x) { return hotwit_maths_of_one[6](x); }
inline double hotwit_log10(double x) { return hotwit_maths_of_one[7](x); }
inline double hotwit_log2(double x) { return hotwit_maths_of_one[8](x); }
inline double hotwit_sin(double x) { return hotwit_maths_of_one[9](x); }
inline double hotwit_sinh(double x) { return hotwit_maths_of_one[10](x); }
inline double hotwit_tan(double x) { return hotwit_maths_of_one[11](x); }
inline double hotwit_tanh(double x) { return hotwit_maths_of_one[12](x); }
inline double hotwit_atan2(double x, double y) { return hotwit_maths_of_two[0](x, y); }
inline double hotwit_pow(double x, double y) { return hotwit_maths_of_two[1](x, y); }

namespace std {
using ::hotwit_log2;
}

#define acos hotwit_acos
#define asin hotwit_asin
#define atan hotwit_atan
#define cos hotwit_cos
#define cosh hotwit_cosh
#define exp hotwit_exp
#define log hotwit_log
#define log10 hotwit_log10
#define log2 hotwit_log2
#define sin hotwit_sin
#define sinh hotwit_sinh
#define tan hotwit_tan
#define tanh hotwit_tanh
#define atan2 hotwit_atan2
#define pow hotwit_pow
