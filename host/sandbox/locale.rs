//! Luau reads and writes numbers through the C library, which goes by the locale that the game has set. So a thread
//! has the plain "C" locale while it runs Luau. The process's locale, and other threads', are never touched.

use std::cell::Cell;

use self::system::Theirs;

thread_local! {
    /// What the thread had, while it has the plain locale.
    static THEIRS: Cell<Option<Theirs>> = const { Cell::new(None) };
}

/// Gives the thread the plain locale, or its own back. Gives whether it had the plain one.
fn switch(to_plain: bool) -> bool {
    let theirs = THEIRS.take();
    let was_plain = theirs.is_some();
    match theirs {
        Some(theirs) if !to_plain => theirs.put_back(),
        None if to_plain => THEIRS.set(Some(Theirs::set_aside())),
        unchanged => THEIRS.set(unchanged),
    }
    was_plain
}

struct SwitchBack(bool);

impl Drop for SwitchBack {
    fn drop(&mut self) {
        switch(self.0);
    }
}

pub fn in_c_locale<R>(work: impl FnOnce() -> R) -> R {
    let _back = SwitchBack(switch(true));
    work()
}

/// For a call into the game from within a script.
pub fn in_games_locale<R>(work: impl FnOnce() -> R) -> R {
    let _back = SwitchBack(switch(false));
    work()
}

#[cfg(unix)]
mod system {
    use std::sync::LazyLock;
    use std::sync::atomic::AtomicPtr;
    use std::sync::atomic::Ordering::Relaxed;

    pub struct Theirs(libc::locale_t);

    impl Theirs {
        pub fn set_aside() -> Self {
            // With no base, the categories that are not named are plain too.
            // SAFETY: the name is a C string. The locale is never freed.
            static PLAIN: LazyLock<AtomicPtr<libc::c_void>> = LazyLock::new(|| unsafe {
                AtomicPtr::new(
                    libc::newlocale(libc::LC_NUMERIC_MASK, c"C".as_ptr(), std::ptr::null_mut()).cast(),
                )
            });
            // SAFETY: it is a locale or null, and null changes nothing.
            Self(unsafe { libc::uselocale(PLAIN.load(Relaxed).cast()) })
        }

        pub fn put_back(self) {
            // SAFETY: it is what this thread was using.
            unsafe { libc::uselocale(self.0) };
        }
    }
}

#[cfg(windows)]
mod system {
    use std::ffi::{CStr, CString, c_int};

    const OWN_LOCALE_FOR_THREAD: c_int = 1;

    unsafe extern "C" {
        fn _configthreadlocale(mode: c_int) -> c_int;
    }

    /// The thread's mode and its locale's name, unless that was plain already.
    pub struct Theirs(Option<(c_int, CString)>);

    impl Theirs {
        pub fn set_aside() -> Self {
            // SAFETY: asking for the name gives a C string, which is copied before the next call.
            unsafe {
                let name = CStr::from_ptr(libc::setlocale(libc::LC_ALL, std::ptr::null()));
                if name == c"C" {
                    return Self(None);
                }
                let name = name.to_owned();
                let mode = _configthreadlocale(OWN_LOCALE_FOR_THREAD);
                // The oldest runtime has no locales for threads, and there the game's must be left alone.
                if mode == -1 {
                    return Self(None);
                }
                libc::setlocale(libc::LC_ALL, c"C".as_ptr());
                Self(Some((mode, name)))
            }
        }

        pub fn put_back(self) {
            let Some((mode, name)) = self.0 else { return };
            // SAFETY: both are what this thread had.
            unsafe {
                libc::setlocale(libc::LC_ALL, name.as_ptr());
                _configthreadlocale(mode);
            }
        }
    }
}
