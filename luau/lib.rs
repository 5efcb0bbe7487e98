//! Luau, built so that its arithmetic is the same on every machine. mlua is the way to use it.

use std::sync::Once;

type OfOne = extern "C" fn(f64) -> f64;
type OfTwo = extern "C" fn(f64, f64) -> f64;

// In the order of `portable_maths.h`.
unsafe extern "C" {
    static mut hotwit_maths_of_one: [OfOne; 13];
    static mut hotwit_maths_of_two: [OfTwo; 2];
}

macro_rules! from_libm {
    ($arguments:tt: $($name:ident),*) => {
        [$(from_libm!($name $arguments)),*]
    };
    ($name:ident ($($argument:ident),*)) => {{
        extern "C" fn $name($($argument: f64),*) -> f64 {
            libm::$name($($argument),*)
        }
        $name
    }};
}

/// Puts the `libm` crate behind `^` and the `math` library. Call it before anything is compiled or run.
pub fn use_portable_maths() {
    static DONE: Once = Once::new();
    // SAFETY: the header defines both with these types. Every user of Luau in hotwit has waited here first.
    DONE.call_once(|| unsafe {
        hotwit_maths_of_one =
            from_libm!((x): acos, asin, atan, cos, cosh, exp, log, log10, log2, sin, sinh, tan, tanh);
        hotwit_maths_of_two = from_libm!((x, y): atan2, pow);
    });
}
