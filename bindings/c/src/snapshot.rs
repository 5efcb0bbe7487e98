//! Snapshots, for saving and for rollback.

use std::mem::MaybeUninit;
use std::sync::OnceLock;

use hotwit::{Host, Restored, Snapshot};

use crate::handles::Handles;
use crate::host::with_host;
use crate::raw::{self, give, given};
use crate::status::guarded;
use crate::{HotwitHost, HotwitRestored, HotwitStatus};

/// All of a host's state at one tick. It never changes, and any thread may use it.
pub struct HotwitSnapshot;

struct Kept {
    snapshot: Snapshot,
    bytes: OnceLock<Vec<u8>>,
}

static SNAPSHOTS: Handles<HotwitSnapshot, Kept> = Handles::new("snapshot");

fn keep(snapshot: Snapshot) -> *mut HotwitSnapshot {
    SNAPSHOTS.add(Kept { snapshot, bytes: OnceLock::new() })
}

/// Saves everything, in memory. It is cheap enough to do on every tick for a hundred agents.
#[unsafe(no_mangle)]
pub extern "C" fn hotwit_host_snapshot(
    host: *mut HotwitHost,
    snapshot: Option<&mut MaybeUninit<*mut HotwitSnapshot>>,
) -> HotwitStatus {
    guarded(|| give(snapshot, "snapshot", || with_host(host, |it| Ok(keep(it.host.snapshot())))))
}

/// Rolls back to a snapshot from hotwit_host_snapshot, or loads one from hotwit_snapshot_from_bytes as a saved game.
/// The next two functions also give the Operates that are under way.
#[unsafe(no_mangle)]
pub extern "C" fn hotwit_host_restore(
    host: *mut HotwitHost,
    snapshot: *const HotwitSnapshot,
) -> HotwitStatus {
    guarded(|| with_host(host, |it| Ok(it.host.restore(&SNAPSHOTS.get(snapshot)?.snapshot).map(drop)?)))
}

/// Takes up a saved game. What no longer fits the project is let go, and the host's own tuning trial goes on.
/// `restored` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn hotwit_host_load_game(
    host: *mut HotwitHost,
    snapshot: *const HotwitSnapshot,
    restored: Option<&mut MaybeUninit<HotwitRestored>>,
) -> HotwitStatus {
    take_up(host, snapshot, restored, Host::load_game)
}

/// Goes back to just the state of a snapshot, with any tuning trial that was under way in it. `restored` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn hotwit_host_roll_back(
    host: *mut HotwitHost,
    snapshot: *const HotwitSnapshot,
    restored: Option<&mut MaybeUninit<HotwitRestored>>,
) -> HotwitStatus {
    take_up(host, snapshot, restored, Host::roll_back)
}

fn take_up(
    host: *mut HotwitHost,
    snapshot: *const HotwitSnapshot,
    restored: Option<&mut MaybeUninit<HotwitRestored>>,
    how: fn(&mut Host, &Snapshot) -> hotwit::Result<Restored>,
) -> HotwitStatus {
    let restored = restored.map(|place| place.write(HotwitRestored::default()));
    guarded(|| {
        with_host(host, |it| {
            let outcome = how(&mut it.host, &SNAPSHOTS.get(snapshot)?.snapshot)?;
            it.restored.reset();
            if let Some(restored) = restored {
                *restored = HotwitRestored::write(&outcome, &it.restored);
            }
            Ok(())
        })
    })
}

/// Gives bytes for the game's save file. They last until the snapshot is freed.
#[unsafe(no_mangle)]
pub extern "C" fn hotwit_snapshot_bytes(
    snapshot: *const HotwitSnapshot,
    bytes: Option<&mut MaybeUninit<*const u8>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> HotwitStatus {
    guarded(|| {
        let (kept, bytes, count) = (SNAPSHOTS.get(snapshot)?, given(bytes, "bytes")?, given(count, "count")?);
        let saved = kept.bytes.get_or_init(|| kept.snapshot.to_bytes());
        bytes.write(saved.as_ptr());
        count.write(saved.len());
        Ok(())
    })
}

/// Reads what hotwit_snapshot_bytes gave, in this release or an earlier one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hotwit_snapshot_from_bytes(
    bytes: *const u8,
    count: usize,
    snapshot: Option<&mut MaybeUninit<*mut HotwitSnapshot>>,
) -> HotwitStatus {
    let read = || Ok(keep(Snapshot::from_bytes(unsafe { raw::array(bytes, count, "bytes") }?)?));
    guarded(|| give(snapshot, "snapshot", read))
}

/// The same for two hosts that are in the same state, in any process. Peers can compare it to find a desync.
#[unsafe(no_mangle)]
pub extern "C" fn hotwit_snapshot_checksum(
    snapshot: *const HotwitSnapshot,
    checksum: Option<&mut MaybeUninit<u64>>,
) -> HotwitStatus {
    guarded(|| give(checksum, "checksum", || Ok(SNAPSHOTS.get(snapshot)?.snapshot.checksum())))
}

/// Frees a snapshot. Null is let be.
#[unsafe(no_mangle)]
pub extern "C" fn hotwit_snapshot_free(snapshot: *mut HotwitSnapshot) -> HotwitStatus {
    guarded(|| SNAPSHOTS.free(snapshot))
}
