//! Saving, restoring and resetting. The node's own state goes with the library's.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use godot::global::{bytes_to_var, var_to_bytes};
use godot::prelude::*;
use hotwit::{Error, Host, Restored, Result, Snapshot, Value};

use super::HotwitHost;
use super::news::News;
use super::roster::Told;
use crate::convert::{Space, table, to_dictionary, to_value, to_variant};
use crate::{emit, living};

/// After this comes a pair in Godot's own encoding: the library's snapshot, and the node's state.
const HEADER: &[u8] = b"hotwit godot snapshot 1\n";

/// The node's own state.
#[derive(Default)]
struct Kept {
    automatic_ids: u64,
    told: BTreeMap<u64, Told>,
    news: Vec<News>,
    operates: VecDeque<(Value, bool)>,
}

#[godot_api(secondary)]
impl HotwitHost {
    #[func(gd_self)]
    fn snapshot(this: Gd<Self>) -> PackedByteArray {
        let bytes = Self::with_core(&this, |core| Ok(core.host.snapshot().to_bytes()));
        let Some(bytes) = Self::check(&this, "snapshot", bytes) else { return PackedByteArray::new() };
        let pair =
            varray![&PackedByteArray::from(bytes), &to_variant(&this.bind().spell_state(), Space::None)];
        [HEADER, var_to_bytes(&pair.to_variant()).as_slice()].concat().into()
    }

    /// Loads a saved game. It cancels the Operates that are under way, and the snapshot's start again on the next tick,
    /// as `resumed`.
    #[func(gd_self)]
    fn restore(this: Gd<Self>, bytes: PackedByteArray) -> bool {
        Self::take_up(&this, "restore", &bytes, Host::load_game)
    }

    /// As `restore`, but to just the state of the snapshot, with any tuning trial that was under way in it.
    #[func(gd_self)]
    fn roll_back(this: Gd<Self>, bytes: PackedByteArray) -> bool {
        Self::take_up(&this, "roll_back", &bytes, Host::roll_back)
    }

    /// Any of the pipe's requests, as the line `{name: argument}`. The node follows one that takes the host back.
    #[func(gd_self, rename = request)]
    fn any_request(this: Gd<Self>, name: GString, argument: Variant) -> VarDictionary {
        let answer = Self::request(&this, &name.to_string(), &argument);
        if !answer.is_nil() && ["reset", "rewind", "restore", "roll_back"].contains(&&*name.to_string()) {
            let told = this.bind().roster.told.keys().map(|&id| (id, Told::default())).collect();
            let operates = answer["operates"].items().iter().map(|it| (it.clone(), true)).collect();
            Self::go_on_from(&this, Kept { told, operates, ..Kept::default() });
            if name == "reset" {
                emit(&this, "restarted", &[]);
            }
        }
        to_dictionary(&answer, Space::None)
    }

    /// Starts another match. The nodes in the tree come in afresh on the next tick.
    #[func(gd_self)]
    fn reset(this: Gd<Self>, seed: i64) -> bool {
        let is_reset = !Self::request(&this, "reset", &seed.to_variant()).is_nil();
        if is_reset {
            Self::go_on_from(&this, Kept::default());
            emit(&this, "restarted", &[]);
        }
        is_reset
    }
}

impl HotwitHost {
    fn take_up(
        this: &Gd<Self>,
        name: &str,
        bytes: &PackedByteArray,
        how: fn(&mut Host, &Snapshot) -> Result<Restored>,
    ) -> bool {
        let kept = unpack(bytes.as_slice()).and_then(|(snapshot, mut kept)| {
            let Restored { operates, .. } = Self::with_core(this, |core| how(&mut core.host, &snapshot))?;
            let under_way: BTreeSet<_> = operates.iter().map(|it| it.op).collect();
            kept.operates.retain(|(it, _)| it["op"].as_id().is_some_and(|op| under_way.contains(&op)));
            Ok(kept)
        });
        Self::check(this, name, kept).map(|kept| Self::go_on_from(this, kept)).is_some()
    }

    fn spell_state(&self) -> Value {
        let told = self.roster.told.iter().map(|(&id, told)| {
            table([("id", id.into()), ("kind", told.kind.clone()), ("casting", told.casting.clone())])
        });
        let news = self.news.iter().map(|it| table([("from", (*it.from).into()), ("keys", it.keys.clone())]));
        let running = self.operates.running.values().map(|(spelled, _)| spelled.clone());
        let operates = running.chain(self.operates.waiting.iter().map(|(spelled, _)| spelled.clone()));
        table([
            ("automatic_ids", self.roster.automatic_ids.into()),
            ("told", Value::List(told.collect())),
            ("news", Value::List(news.collect())),
            ("operates", Value::List(operates.collect())),
        ])
    }

    fn go_on_from(this: &Gd<Self>, kept: Kept) {
        if let Some(mut node) = living(this) {
            let mut node = node.bind_mut();
            node.roster.automatic_ids = node.roster.automatic_ids.max(kept.automatic_ids);
            node.operates.cancel_all();
            (node.roster.told, node.news, node.operates.waiting) = (kept.told, kept.news, kept.operates);
        }
        Self::cancel_operates(this);
    }
}

fn unpack(bytes: &[u8]) -> Result<(Snapshot, Kept)> {
    let foreign = || Error::refused("these bytes are not a whole snapshot from `HotwitHost.snapshot`");
    let pair = bytes_to_var(&bytes.strip_prefix(HEADER).ok_or_else(foreign)?.into());
    let pair = pair.try_to::<VarArray>().ok().filter(|pair| pair.len() == 2).ok_or_else(foreign)?;
    let snapshot = pair.at(0).try_to::<PackedByteArray>().map_err(|_| foreign())?;
    let state = to_value(&pair.at(1), 1.0)?;

    let told = state["told"].items().iter().map(|it| {
        Some((
            it["id"].as_id()?,
            Told { node: None, kind: it["kind"].clone(), casting: it["casting"].clone() },
        ))
    });
    let news =
        state["news"].items().iter().map(|it| News::new(it["from"].as_text()?, it["keys"].clone()).ok());
    let automatic_ids = state["automatic_ids"].as_id().filter(|&count| count < 1 << 52);
    let kept = Kept {
        automatic_ids: automatic_ids.ok_or_else(foreign)?,
        told: told.collect::<Option<_>>().ok_or_else(foreign)?,
        news: news.collect::<Option<_>>().ok_or_else(foreign)?,
        operates: state["operates"].items().iter().map(|spelled| (spelled.clone(), true)).collect(),
    };
    Ok((Snapshot::from_bytes(snapshot.as_slice())?, kept))
}
