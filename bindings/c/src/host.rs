//! Hosts.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Mutex, TryLockError};

use bumpalo::Bump;
use hotwit::{Frame, Host, Problem, Protocol, Value};

use crate::HotwitStatus::{self, HotwitBusy, HotwitPanic, HotwitRefused};
use crate::handles::Handles;
use crate::names::Names;
use crate::project::PROJECTS;
use crate::raw::{self, give, given};
use crate::status::{Failure, Fallible, guarded};
use crate::{HOTWIT_HAS_TARGET, HotwitFrame, HotwitName, HotwitProject, HotwitReply, HotwitValue};

/// Runs the agents of one game world. Any thread may call it, but only one at a time.
pub struct HotwitHost;

pub(crate) struct Running {
    pub host: Host,
    pub hook_errors: (Sender<Problem>, Receiver<Problem>),
    protocol: Protocol,
    frame: Frame,
    /// The problem in each of the last reply's notes.
    noted: Vec<Value>,
    /// What the last reply, the last answer and the last restore point at. They are apart, so that a game can make
    /// one call while it goes through what another gave.
    replied: Bump,
    answered: Bump,
    pub restored: Bump,
}

static HOSTS: Handles<HotwitHost, Mutex<Running>> = Handles::new("host");

fn busy() -> Failure {
    HotwitBusy.because("the host is in another call; a hook or a second thread cannot use it meanwhile")
}

pub(crate) fn with_host<T>(
    host: *const HotwitHost,
    call: impl FnOnce(&mut Running) -> Fallible<T>,
) -> Fallible<T> {
    match HOSTS.get(host)?.try_lock() {
        Ok(mut running) => call(&mut running),
        Err(TryLockError::WouldBlock) => Err(busy()),
        Err(TryLockError::Poisoned(_)) => {
            Err(HotwitPanic.because("this host has met a bug in hotwit; free it"))
        }
    }
}

/// Makes a host with an empty world. The same seed, project and frames always give the same replies.
#[unsafe(no_mangle)]
pub extern "C" fn hotwit_host_new(
    project: *const HotwitProject,
    seed: u64,
    host: Option<&mut MaybeUninit<*mut HotwitHost>>,
) -> HotwitStatus {
    guarded(|| {
        give(host, "host", || {
            Ok(HOSTS.add(Mutex::new(Running {
                host: Host::new(&*PROJECTS.get(project)?, seed)?,
                hook_errors: channel(),
                protocol: Protocol::default(),
                frame: Frame::default(),
                noted: Vec::new(),
                replied: Bump::new(),
                answered: Bump::new(),
                restored: Bump::new(),
            })))
        })
    })
}

/// Frees a host, and stops its watcher and its editor. Null is let be.
#[unsafe(no_mangle)]
pub extern "C" fn hotwit_host_free(host: *mut HotwitHost) -> HotwitStatus {
    let is_busy = |running: &Mutex<Running>| matches!(running.try_lock(), Err(TryLockError::WouldBlock));
    guarded(|| if HOSTS.get(host).is_ok_and(|it| is_busy(&it)) { Err(busy()) } else { HOSTS.free(host) })
}

/// Advances the agents by one frame. One with anything wrong in it is refused whole, and the last reply still stands.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hotwit_host_tick(
    host: *mut HotwitHost,
    frame: Option<&HotwitFrame>,
    reply: Option<&mut MaybeUninit<HotwitReply>>,
) -> HotwitStatus {
    let tick = |it: &mut Running| {
        unsafe { given(frame, "frame")?.read_into(&mut it.frame) }?;
        let reply = it.host.tick(&it.frame)?;
        let mut hook_errors: Vec<_> = it.hook_errors.1.try_iter().collect();
        hook_errors.dedup();
        it.replied.reset();
        let written = HotwitReply::write(reply, &hook_errors, &it.replied);
        it.noted.clear();
        it.noted.extend(reply.reloaded.iter().map(|_| Value::Nil));
        it.noted.extend(reply.errors.iter().chain(&hook_errors).chain(&reply.warnings).map(Value::from));
        Ok(written)
    };
    guarded(|| give(reply, "reply", || with_host(host, tick)))
}

/// Tells whether hotwit_host_tick would refuse a frame, and why. It advances nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hotwit_host_check(
    host: *mut HotwitHost,
    frame: Option<&HotwitFrame>,
) -> HotwitStatus {
    let check = |it: &mut Running| {
        unsafe { given(frame, "frame")?.read_into(&mut it.frame) }?;
        Ok(it.host.check(&it.frame)?)
    };
    guarded(|| with_host(host, check))
}

/// The problem in one of the last reply's notes, as hotwit_error_problems has each, or nil for a reload. It lasts as
/// long as the reply.
#[unsafe(no_mangle)]
pub extern "C" fn hotwit_host_note_problem(
    host: *mut HotwitHost,
    note: usize,
    problem: Option<&mut MaybeUninit<HotwitValue>>,
) -> HotwitStatus {
    let write = |it: &mut Running| {
        let noted = it
            .noted
            .get(note)
            .ok_or_else(|| HotwitRefused.because(format_args!("there is no note {note}")))?;
        Ok(HotwitValue::write(noted, &it.replied))
    };
    guarded(|| give(problem, "problem", || with_host(host, write)))
}

/// Answers any of the pipe's requests, such as `inspect`, `edit`, `trace`, `presets`, `begin_run`, `end_run`, `rate`
/// or `save_preset`. `argument` and `answer` may be null. What the answer points at lasts until the next request.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hotwit_host_request(
    host: *mut HotwitHost,
    name: *const c_char,
    argument: Option<&HotwitValue>,
    answer: Option<&mut MaybeUninit<HotwitValue>>,
) -> HotwitStatus {
    guarded(|| {
        with_host(host, |it| {
            let name = unsafe { raw::text(name, "name") }?;
            let argument = argument.map_or(Ok(Value::Nil), |value| unsafe { value.read(&Names::all()) })?;
            let answered = it.protocol.request(&mut it.host, name, &argument)?;
            it.answered.reset();
            if let Some(answer) = answer {
                answer.write(HotwitValue::write(&answered, &it.answered));
            }
            Ok(())
        })
    })
}

/// What an agent is doing.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct HotwitActivity {
    /// The Plan that it holds, or 0.
    pub plan: HotwitName,
    /// The Act that is running, or 0.
    pub act: HotwitName,
    /// HOTWIT_HAS_TARGET.
    pub flags: u32,
    /// What that Act is aimed at.
    pub target: u64,
}

/// Tells what an agent is doing. Unlike the request `inspect`, it is cheap enough for every frame.
#[unsafe(no_mangle)]
pub extern "C" fn hotwit_host_activity(
    host: *mut HotwitHost,
    agent: u64,
    activity: Option<&mut MaybeUninit<HotwitActivity>>,
) -> HotwitStatus {
    let look = |it: &mut Running| {
        let doing = it.host.activity(agent);
        let doing = doing.ok_or_else(|| {
            let mut problem = Problem::new(format!("{agent} is not an agent"));
            problem.kind = hotwit::ProblemKind::NoSuchAgent;
            problem.agent = Some(agent);
            hotwit::Error::from(problem)
        })?;
        let [plan, act] = [doing.plan, doing.act].map(|name| name.map_or(0, Names::of));
        let (flags, target) = doing.target.map_or((0, 0), |target| (HOTWIT_HAS_TARGET, target));
        Ok(HotwitActivity { plan, act, flags, target })
    };
    guarded(|| give(activity, "activity", || with_host(host, look)))
}

/// Tells how many agents the last tick left held back, because a turn failed, was stopped, or has had to wait.
#[unsafe(no_mangle)]
pub extern "C" fn hotwit_host_held(
    host: *mut HotwitHost,
    count: Option<&mut MaybeUninit<u64>>,
) -> HotwitStatus {
    guarded(|| give(count, "count", || with_host(host, |it| Ok(it.host.reply().held as u64))))
}

/// Runs another revision of the project from now on. Agents keep their Memory, Plan and running Act.
#[unsafe(no_mangle)]
pub extern "C" fn hotwit_host_reload(host: *mut HotwitHost, project: *const HotwitProject) -> HotwitStatus {
    guarded(|| with_host(host, |it| Ok(it.host.reload(&*PROJECTS.get(project)?)?)))
}

/// Reloads the project whenever its files are saved. A reply's notes say what came of each save.
#[unsafe(no_mangle)]
pub extern "C" fn hotwit_host_watch_files(host: *mut HotwitHost) -> HotwitStatus {
    guarded(|| with_host(host, |it| design::watch_files(&mut it.host)))
}

/// Serves the editor for this host on this machine, at any free port if `port` is 0, and watches its files.
/// `address` is what to open in a browser, and lasts for good.
#[unsafe(no_mangle)]
pub extern "C" fn hotwit_host_serve_editor(
    host: *mut HotwitHost,
    port: u16,
    address: Option<&mut MaybeUninit<*const c_char>>,
) -> HotwitStatus {
    let serve = |it: &mut Running| {
        let name = Names::add(&design::serve_editor(&mut it.host, port)?)?;
        Ok(Names::all().text(name, "address")?.as_ptr().cast())
    };
    guarded(|| give(address, "address", || with_host(host, serve)))
}

/// Lets the editor work while the game is paused. Each tick does this by itself.
#[unsafe(no_mangle)]
pub extern "C" fn hotwit_host_attend_editor(host: *mut HotwitHost) -> HotwitStatus {
    guarded(|| with_host(host, |it| design::attend_editor(&mut it.host)))
}

#[cfg(feature = "editor")]
mod design {
    use super::{Fallible, Host};

    pub fn watch_files(host: &mut Host) -> Fallible {
        Ok(host.watch_files()?)
    }

    pub fn serve_editor(host: &mut Host, port: u16) -> Fallible<String> {
        Ok(host.serve_editor(port)?)
    }

    pub fn attend_editor(host: &mut Host) -> Fallible {
        host.attend_editor();
        Ok(())
    }
}

#[cfg(not(feature = "editor"))]
mod design {
    use super::{Fallible, Host, HotwitStatus};

    pub fn watch_files(_: &mut Host) -> Fallible {
        Err(HotwitStatus::HotwitUnsupported
            .because("this library was built for shipping, with no watcher or editor"))
    }

    pub fn serve_editor(host: &mut Host, _: u16) -> Fallible<String> {
        watch_files(host).map(|()| String::new())
    }

    pub fn attend_editor(_: &mut Host) -> Fallible {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;

    use super::*;
    use crate::hotwit_error;

    fn new_host() -> *mut HotwitHost {
        let (project, mut host) = (PROJECTS.add(hotwit::Project::stock().unwrap()), MaybeUninit::uninit());
        assert_eq!(hotwit_host_new(project, 1, Some(&mut host)), HotwitStatus::HotwitOk);
        unsafe { host.assume_init() }
    }

    #[test]
    fn a_panic_costs_one_host_and_is_told_as_a_status() {
        let (broken, other) = (new_host(), new_host());
        let tick =
            |host| unsafe { hotwit_host_tick(host, Some(&<_>::default()), Some(&mut MaybeUninit::uninit())) };

        assert_eq!(guarded(|| with_host(broken, |_| panic!("on purpose"))), HotwitPanic);
        assert_eq!(unsafe { CStr::from_ptr(hotwit_error()) }, c"hotwit has a bug: on purpose");
        assert_eq!([tick(broken), tick(other)], [HotwitPanic, HotwitStatus::HotwitOk]);
        assert_eq!(hotwit_host_free(broken), HotwitStatus::HotwitOk);
    }
}
