//! What agents are made of. All those with the same mind, presets and values share one makeup.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard};

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::base::lock;
use crate::methods::mould::Heard;
use crate::methods::{Library, Recipe, Resolved, Strictness};
use crate::project::InUse;
use crate::world::Symbol;
use crate::{Problem, Values};

/// It may list this many moulds that are no longer in use.
const SPARE_MOULDS: usize = 64;

/// What has been laid over a whole mind while the game runs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MindLayers {
    pub methods: Values,
    pub tuning: Values,
    pub overrides: Values,
}

pub type Minds = BTreeMap<String, MindLayers>;

/// Values that stand in for a mind's tuning until a run is over.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    pub mind: String,
    pub tried: Values,
    pub before: Values,
}

impl Trial {
    /// Not once someone has given the mind other values.
    pub fn is_on(&self, minds: &Minds) -> bool {
        minds.get(&self.mind).is_some_and(|layers| layers.tuning == self.tried)
    }
}

/// An agent's own recipe, with its mind's layers in their places.
pub fn in_full(own: &Recipe, minds: &Minds) -> Recipe {
    let Some(mind) = minds.get(&own.mind) else { return own.clone() };
    let over = |under: &Values, own: &Values| under.clone().into_iter().chain(own.clone()).collect();
    Recipe {
        methods: over(&mind.methods, &own.methods),
        tuning: mind.tuning.clone(),
        overrides: over(&mind.overrides, &own.overrides),
        ..own.clone()
    }
}

pub struct Makeup {
    /// The agent's own part, without its mind's layers.
    pub recipe: Recipe,
    pub resolved: Arc<Resolved>,
    users: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MakeupId(u32);

/// Every makeup, resolved again but not yet in effect.
pub struct Renewal(Vec<(MakeupId, Arc<Resolved>)>);

/// A makeup that cannot be resolved again.
#[cfg_attr(not(feature = "watch"), allow(dead_code))]
pub struct Obstacle {
    recipe: Box<Recipe>,
    minds: Minds,
    pub problems: Vec<Problem>,
}

#[derive(Default)]
pub struct Makeups {
    slots: Vec<Makeup>,
    ids: FxHashMap<Recipe, MakeupId>,
    free: Vec<MakeupId>,
    pub minds: Minds,
    pub trial: Option<Trial>,
    /// Shared with the watcher.
    pub in_use: Arc<Mutex<InUse>>,
    moulds: FxHashSet<u64>,
    moulds_when_weeded: usize,
    /// The kinds that any mind looks for.
    pub noticed: Vec<Symbol>,
    /// The `life` of each mind that notices deaths.
    pub mourned: Vec<Option<Symbol>>,
    /// How far away any agent could hear each event.
    pub hearing_m: FxHashMap<Symbol, f64>,
}

impl std::ops::Index<MakeupId> for Makeups {
    type Output = Makeup;

    fn index(&self, id: MakeupId) -> &Makeup {
        &self.slots[id.0 as usize]
    }
}

impl Makeups {
    pub fn live(&self) -> impl Iterator<Item = (MakeupId, &Makeup)> {
        (0..).map(MakeupId).zip(&self.slots).filter(|(_, makeup)| makeup.users > 0)
    }

    pub fn in_use(&self) -> MutexGuard<'_, InUse> {
        lock(&self.in_use)
    }

    /// How many moulds are in use, or were lately.
    pub fn mould_count(&self) -> usize {
        self.moulds.len()
    }

    /// Checks a recipe that has just been written. `old` is the one that it replaces, whose values have passed
    /// once and are forgiven if the Methods have since lost their fields.
    pub fn check(
        &self,
        library: &Library,
        recipe: &Recipe,
        old: Option<&Recipe>,
    ) -> Result<Arc<Resolved>, Vec<Problem>> {
        if let Some(&id) = self.ids.get(recipe) {
            return Ok(self[id].resolved.clone());
        }
        let passed = in_full(
            old.filter(|old| old.mind == recipe.mind).unwrap_or(&Recipe::of(&recipe.mind)),
            &self.minds,
        );
        library.resolve(&in_full(recipe, &self.minds), Strictness::Beyond(&passed), &mut Vec::new())
    }

    pub fn acquire(&mut self, recipe: &Recipe, resolved: &Arc<Resolved>) -> MakeupId {
        if let Some(&id) = self.ids.get(recipe) {
            self.slots[id.0 as usize].users += 1;
            return id;
        }
        let makeup = Makeup { recipe: recipe.clone(), resolved: resolved.clone(), users: 1 };
        let id = self.free.pop().unwrap_or(MakeupId(self.slots.len() as u32));
        match self.slots.get_mut(id.0 as usize) {
            Some(slot) => *slot = makeup,
            None => self.slots.push(makeup),
        }
        self.ids.insert(recipe.clone(), id);
        self.survey(id);
        if self.moulds.len() > self.moulds_when_weeded * 2 + SPARE_MOULDS {
            self.weed_moulds();
        }
        id
    }

    fn weed_moulds(&mut self) {
        let mut moulds = FxHashSet::default();
        let one_of_each = self.live().filter(|(_, makeup)| moulds.insert(makeup.resolved.mould.key));
        self.in_use().recipes = one_of_each.map(|(_, makeup)| in_full(&makeup.recipe, &self.minds)).collect();
        self.moulds_when_weeded = moulds.len();
        self.moulds = moulds;
    }

    pub fn release(&mut self, id: MakeupId) {
        let makeup = &mut self.slots[id.0 as usize];
        makeup.users -= 1;
        if makeup.users == 0 {
            self.ids.remove(&makeup.recipe);
            self.free.push(id);
        }
    }

    /// Resolves every makeup under another library or other layers. Nothing changes until [`Makeups::renew`].
    pub fn resolve_all(
        &self,
        library: &Library,
        minds: &Minds,
        warnings: &mut Vec<Problem>,
    ) -> Result<Renewal, Obstacle> {
        let resolved = self.live().map(|(id, Makeup { recipe, .. })| {
            let resolved = library.resolve(&in_full(recipe, minds), Strictness::Lenient, warnings);
            let obstacle =
                |problems| Obstacle { recipe: recipe.clone().into(), minds: minds.clone(), problems };
            Ok((id, resolved.map_err(obstacle)?))
        });
        resolved.collect::<Result<_, _>>().map(Renewal)
    }

    /// Whether an agent still has that makeup, under the same layers.
    #[cfg(feature = "watch")]
    pub fn has(&self, obstacle: &Obstacle) -> bool {
        self.ids.contains_key(&obstacle.recipe) && self.minds == obstacle.minds
    }

    pub fn renew(&mut self, Renewal(renewal): Renewal) {
        self.forget_survey();
        for (id, resolved) in renewal {
            self.slots[id.0 as usize].resolved = resolved;
            self.survey(id);
        }
    }

    pub fn clear(&mut self) {
        self.forget_survey();
        *self = Self { in_use: self.in_use.clone(), ..Self::default() };
    }

    fn forget_survey(&mut self) {
        self.in_use().recipes.clear();
        self.moulds.clear();
        self.noticed.clear();
        self.mourned.clear();
        self.hearing_m.clear();
    }

    /// Notes what a makeup needs of the host.
    fn survey(&mut self, id: MakeupId) {
        let Makeup { recipe, resolved, .. } = &self.slots[id.0 as usize];
        let mould = &resolved.mould;
        if self.moulds.insert(mould.key) {
            self.in_use().recipes.push(in_full(recipe, &self.minds));
            let new: Vec<_> =
                mould.noticed.iter().map(|it| it.of).filter(|it| !self.noticed.contains(it)).collect();
            self.noticed.extend(new);
            if mould.notices_deaths && !self.mourned.contains(&mould.life) {
                self.mourned.push(mould.life);
            }
        }
        for &Heard { event, hearing_m, .. } in &mould.heard {
            let Some(index) = hearing_m else { continue };
            let learnable =
                mould.tunables.iter().find(|tunable| tunable.index == index).map_or(0.0, |it| it.max);
            let farthest = self.hearing_m.entry(event).or_default();
            *farthest = farthest.max(resolved.numbers[index]).max(learnable);
        }
    }
}
