//! The game's own functions as a hook.

use std::ffi::{c_char, c_void};
use std::sync::mpsc::Sender;

use bumpalo::Bump;
use hotwit::{Act, Hook, Name, Operate, Problem, Record, Verdict};

use crate::HotwitStatus::{self, HotwitRefused};
use crate::host::with_host;
use crate::names::Names;
use crate::reply::write_record;
use crate::status::{Fallible, guarded};
use crate::value::read_fields;
use crate::{HOTWIT_HAS_TARGET, HotwitHost, HotwitName, HotwitValue, raw};

/// A proposal's kind: an Act is about to start. A replacement may change `name` and `target`.
pub const HOTWIT_ACT_START: u32 = 0;
/// An Act is about to end. A replacement may change `outcome`.
pub const HOTWIT_ACT_END: u32 = 1;
/// A graph's node is about to start. It cannot be replaced.
pub const HOTWIT_NODE_START: u32 = 2;
/// An Operate is about to go to the game. A replacement may change `name` and `args`.
pub const HOTWIT_OPERATE: u32 = 3;

/// A verdict: let it through.
pub const HOTWIT_ALLOW: u32 = 0;
/// Let the proposal through as the hook has changed it.
pub const HOTWIT_REPLACE: u32 = 1;
/// Stop it, for `reason`.
pub const HOTWIT_REFUSE: u32 = 2;

/// What an agent is about to do. What a hook points it at is read just after the hook returns, so it must not be
/// on the hook's stack.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct HotwitProposal {
    /// One of HOTWIT_ACT_START to HOTWIT_OPERATE.
    pub kind: u32,
    /// HOTWIT_HAS_TARGET.
    pub flags: u32,
    /// Whose it is.
    pub agent: u64,
    /// An Operate's id.
    pub op: u64,
    /// What an Act or a node is aimed at.
    pub target: u64,
    /// The Act, node or Operate.
    pub name: HotwitName,
    /// How an Act is ending.
    pub outcome: HotwitName,
    /// An Operate's arguments.
    pub args: *const HotwitValue,
    /// Their number.
    pub arg_count: usize,
    /// Why it is refused, for the trace. It may be left null.
    pub reason: *const c_char,
}

/// Gives HOTWIT_ALLOW, HOTWIT_REPLACE or HOTWIT_REFUSE.
pub type HotwitRule = Option<unsafe extern "C" fn(user: *mut c_void, proposal: *mut HotwitProposal) -> u32>;
/// Is told of each trace record of every agent, as a table that lasts for the call.
pub type HotwitWatch = Option<unsafe extern "C" fn(user: *mut c_void, record: *const HotwitValue)>;

struct Callbacks {
    rule: HotwitRule,
    watch: HotwitWatch,
    /// The address of the game's own pointer, which is only ever handed back.
    user: usize,
    arena: Bump,
    errors: Sender<Problem>,
}

impl Callbacks {
    fn user(&self) -> *mut c_void {
        std::ptr::with_exposed_provenance_mut(self.user)
    }

    /// A verdict that cannot be read is a refusal, and an error in the reply.
    fn ask<T>(
        &mut self,
        propose: impl FnOnce(&Bump) -> HotwitProposal,
        read: impl FnOnce(&HotwitProposal, &Names) -> Fallible<T>,
    ) -> Verdict<T> {
        let Some(rule) = self.rule else { return Verdict::Allow };
        self.arena.reset();
        let mut proposal = propose(&self.arena);
        // SAFETY: `hotwit_host_add_hook` was promised a function of this type, and what it leaves is under the contract.
        let verdict = match unsafe { rule(self.user(), &raw mut proposal) } {
            HOTWIT_ALLOW => Ok(Verdict::Allow),
            HOTWIT_REPLACE => read(&proposal, &Names::all()).map(Verdict::Replace),
            HOTWIT_REFUSE if proposal.reason.is_null() => Ok(Verdict::Refuse { reason: "hook".into() }),
            HOTWIT_REFUSE => unsafe { raw::text(proposal.reason, "reason") }
                .map(|it| Verdict::Refuse { reason: it.into() }),
            other => Err(HotwitRefused.because(format_args!("{other} is not a verdict"))),
        };
        verdict.unwrap_or_else(|failure| {
            let reason = failure.within("a hook's verdict was taken as a refusal").to_string();
            let _ = self.errors.send(Problem::new(&reason));
            Verdict::Refuse { reason }
        })
    }
}

fn propose(kind: u32, act: &Act) -> HotwitProposal {
    let (flags, target) = act.target.map_or((0, 0), |target| (HOTWIT_HAS_TARGET, target));
    HotwitProposal { kind, flags, target, agent: act.agent, name: Names::of(&act.name), ..<_>::default() }
}

impl Hook for Callbacks {
    fn act_start(&mut self, act: &Act) -> Verdict<Act> {
        self.ask(
            |_| propose(HOTWIT_ACT_START, act),
            |changed, names| {
                let mut act = act.clone();
                act.name = names.text(changed.name, "name")?.into();
                act.target = (changed.flags & HOTWIT_HAS_TARGET != 0).then_some(changed.target);
                Ok(act)
            },
        )
    }

    fn act_end(&mut self, act: &Act, outcome: &str) -> Verdict<Name> {
        self.ask(
            |_| HotwitProposal { outcome: Names::of(outcome), ..propose(HOTWIT_ACT_END, act) },
            |changed, names| Ok(names.text(changed.outcome, "outcome")?.into()),
        )
    }

    fn node_start(&mut self, node: &Act) -> Verdict<Act> {
        self.ask(
            |_| propose(HOTWIT_NODE_START, node),
            |_, _| Err(HotwitRefused.because("a node cannot be replaced")),
        )
    }

    fn operate(&mut self, operate: &Operate) -> Verdict<Operate> {
        self.ask(
            |arena| {
                let (name, args) = (Names::of(&operate.name), HotwitValue::write_args(&operate.args, arena));
                let (kind, op, agent) = (HOTWIT_OPERATE, operate.op, operate.agent);
                HotwitProposal {
                    kind,
                    op,
                    agent,
                    name,
                    args: args.as_ptr(),
                    arg_count: args.len(),
                    ..<_>::default()
                }
            },
            |changed, names| {
                let mut operate = operate.clone();
                operate.name = names.text(changed.name, "name")?.into();
                operate.args = unsafe { read_fields(changed.args, changed.arg_count, "args", names) }?;
                Ok(operate)
            },
        )
    }

    fn watch(&mut self, record: &Record) {
        if let Some(watch) = self.watch {
            self.arena.reset();
            // SAFETY: as for `rule`.
            unsafe { watch(self.user(), &write_record(record, &self.arena)) };
        }
    }

    fn watches(&self) -> bool {
        self.watch.is_some()
    }
}

/// Adds a hook, after those that there are. Either function may be null. They are called on the thread that is in
/// the host, until it is freed, and must not throw or jump out. A call from them to this host is HOTWIT_BUSY.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hotwit_host_add_hook(
    host: *mut HotwitHost,
    rule: HotwitRule,
    watch: HotwitWatch,
    user: *mut c_void,
) -> HotwitStatus {
    guarded(|| {
        with_host(host, |it| {
            let (user, errors) = (user.expose_provenance(), it.hook_errors.0.clone());
            it.host.add_hook(Callbacks { rule, watch, user, arena: Bump::new(), errors });
            Ok(())
        })
    })
}
