//! How a call ends: with a code, and a message for this thread.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::fmt::Display;
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};

use bumpalo::Bump;
use hotwit::{Problem, Value};

use crate::HotwitValue;
use crate::raw::give;

/// What came of a call. With anything but HOTWIT_OK it has changed nothing, and hotwit_error says why.
#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HotwitStatus {
    /// It worked.
    HotwitOk = 0,
    /// The project, frame, snapshot or request has something wrong in it.
    HotwitRefused = 1,
    /// A file could not be read or written.
    HotwitFile = 2,
    /// A pointer or a handle that is needed is null.
    HotwitNull = 3,
    /// A handle has been freed, or never was one of this type.
    HotwitStale = 4,
    /// Some text is not UTF-8.
    HotwitNotUtf8 = 5,
    /// The host is in another call: this one came from a hook, or from a second thread.
    HotwitBusy = 6,
    /// This library was built without the `editor` feature.
    HotwitUnsupported = 7,
    /// A bug in hotwit. The host that met it can only be freed; other hosts are unharmed.
    HotwitPanic = 8,
}

#[derive(Debug)]
pub(crate) struct Failure {
    status: HotwitStatus,
    pub problems: Vec<Problem>,
}

pub(crate) type Fallible<T = ()> = Result<T, Failure>;

impl HotwitStatus {
    #[cold]
    pub(crate) fn because(self, message: impl Display) -> Failure {
        Failure { status: self, problems: vec![Problem::new(message.to_string())] }
    }
}

impl Failure {
    /// Names the place at which it was found.
    #[cold]
    pub fn within(mut self, place: impl Display) -> Self {
        for problem in &mut self.problems {
            problem.message = format!("{place}: {}", problem.message);
        }
        self
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        hotwit::Error::from(self.problems.clone()).fmt(f)
    }
}

impl From<hotwit::Error> for Failure {
    fn from(error: hotwit::Error) -> Self {
        let status = if let hotwit::Error::File { .. } = error {
            HotwitStatus::HotwitFile
        } else {
            HotwitStatus::HotwitRefused
        };
        Self { status, problems: error.into_problems() }
    }
}

thread_local! {
    static MESSAGE: RefCell<CString> = RefCell::default();
    static PROBLEMS: RefCell<(Vec<Problem>, Bump)> = RefCell::default();
}

/// Why this thread's last failed call failed, one problem to a line. It lasts until the next one fails.
#[unsafe(no_mangle)]
pub extern "C" fn hotwit_error() -> *const c_char {
    MESSAGE.try_with(|message| message.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// The same as a list with a table for each problem, as the pipe has them: its `kind` and `message`, and any `file`,
/// `line`, `entity`, `agent` and `path`. It lasts until this thread asks again.
#[unsafe(no_mangle)]
pub extern "C" fn hotwit_error_problems(problems: Option<&mut MaybeUninit<HotwitValue>>) -> HotwitStatus {
    let write = |(last, arena): &mut (Vec<Problem>, Bump)| {
        arena.reset();
        Ok(HotwitValue::write(&last.iter().map(Value::from).collect::<Vec<_>>().into(), arena))
    };
    guarded(|| give(problems, "problems", || PROBLEMS.with_borrow_mut(write)))
}

/// The body of every exported function runs in here, so that no panic reaches the caller.
pub(crate) fn guarded(call: impl FnOnce() -> Fallible) -> HotwitStatus {
    let failure = match catch_unwind(AssertUnwindSafe(call)) {
        Ok(Ok(())) => return HotwitStatus::HotwitOk,
        Ok(Err(failure)) => failure,
        Err(panic) => {
            let cause = panic.downcast_ref::<String>().map(String::as_str);
            let cause = cause.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
            HotwitStatus::HotwitPanic.because(format_args!("hotwit has a bug: {cause}"))
        }
    };
    // A destructor may call while its thread is ending, when there is nowhere left to keep a message.
    let _ = MESSAGE.try_with(|message| message.replace(c_string(&failure.to_string())));
    let _ = PROBLEMS.try_with(|last| last.borrow_mut().0 = failure.problems);
    failure.status
}

pub(crate) fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\\0")).unwrap_or_default()
}
