//! The only code that follows a caller's pointer.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use crate::HotwitStatus::{HotwitNotUtf8, HotwitNull, HotwitRefused};
use crate::status::Fallible;

pub(crate) fn given<T>(pointer: Option<T>, what: &str) -> Fallible<T> {
    pointer.ok_or_else(|| HotwitNull.because(format_args!("`{what}` is null")))
}

/// Fills an out argument. It is checked first, so that no work is done and then lost.
pub(crate) fn give<T>(
    out: Option<&mut MaybeUninit<T>>,
    what: &str,
    make: impl FnOnce() -> Fallible<T>,
) -> Fallible {
    let out = given(out, what)?;
    out.write(make()?);
    Ok(())
}

#[inline]
pub(crate) unsafe fn array<'a, T>(first: *const T, count: usize, what: &str) -> Fallible<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    if first.is_null() {
        return Err(HotwitNull.because(format_args!("`{what}` is null, but its count is {count}")));
    }
    if !first.is_aligned() || count > isize::MAX as usize / size_of::<T>() {
        return Err(HotwitRefused.because(format_args!("`{what}` cannot be an array of {count}")));
    }
    // SAFETY: it is aligned and not null, and the caller vouches for so many items.
    Ok(unsafe { std::slice::from_raw_parts(first, count) })
}

pub(crate) unsafe fn optional<'a, T>(pointer: *const T, what: &str) -> Fallible<Option<&'a T>> {
    Ok(unsafe { array(pointer, usize::from(!pointer.is_null()), what) }?.first())
}

pub(crate) unsafe fn text<'a>(first: *const c_char, what: &str) -> Fallible<&'a str> {
    given((!first.is_null()).then_some(()), what)?;
    // SAFETY: it is not null, and the caller vouches for the NUL.
    let text = unsafe { CStr::from_ptr(first) }.to_str();
    text.map_err(|error| {
        HotwitNotUtf8.because(format_args!("`{what}` is not UTF-8 after byte {}", error.valid_up_to()))
    })
}
