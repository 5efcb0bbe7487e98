//! What the world holds of things that come and go: texts, and the ids of entities.

use super::{Body, Props, Symbol, World};

fn list_props(props: &Props, keep: &mut dyn FnMut(Symbol)) {
    for (name, cell) in props.iter() {
        keep(name);
        cell.text().into_iter().for_each(&mut *keep);
    }
}

impl World {
    fn bodies(&self) -> impl Iterator<Item = &Body> {
        self.herds.iter().flat_map(|herd| &herd.bodies)
    }

    pub fn list_texts(&self, keep: &mut dyn FnMut(Symbol)) {
        list_props(&self.globals, keep);
        self.herds.iter().for_each(|herd| keep(herd.kind));
        self.bodies().for_each(|body| list_props(&body.props, keep));
        for (_, death) in self.deaths.after(0) {
            keep(death.kind);
            list_props(&death.body.props, keep);
        }
    }

    /// The entities that others see or have a path to, and that the board's values name.
    pub fn referents(&self) -> impl Iterator<Item = u64> {
        let reaches = self.bodies().filter_map(|body| body.reach.as_deref());
        let reached = reaches.flat_map(|reach| reach.sees.iter().flatten().chain(reach.path_m.keys()));
        reached.copied().chain(self.board.referents())
    }

    pub fn forget_references(&mut self, is_one: impl Fn(u64) -> bool) {
        let bodies = self.herds.iter_mut().flat_map(|herd| &mut herd.bodies);
        for reach in bodies.filter_map(|body| body.reach.as_deref_mut()) {
            reach.sees.iter_mut().for_each(|sees| sees.retain(|&id| !is_one(id)));
            reach.path_m.retain(|&id, _| !is_one(id));
        }
        self.board.forget_references(is_one);
    }

    pub fn empty_squads_of_the_missing(&mut self) {
        let members = self.board.squads.values().flat_map(|team| &team.members);
        let missing: Vec<_> = members.copied().filter(|&id| self.place(id).is_none()).collect();
        self.board.lose_members(missing);
        self.board.disband_the_emptied();
    }
}
