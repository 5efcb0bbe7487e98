//! One tick: gather a frame, leave out whatever is wrong in it, and pass on the reply.

use std::collections::BTreeSet;

use godot::prelude::*;
use hotwit::{Error, Frame, Host, Reply, Result};

use super::HotwitHost;
use super::body::Reading;
use super::news::{News, merge};
use crate::{living, path_of};

/// A frame, in the parts that can be left out one by one.
#[derive(Default)]
struct Parts {
    readings: Vec<Reading>,
    departed: Vec<u64>,
    news: Vec<News>,
    /// What is wrong with nodes, which is likely to be wrong on the next tick too.
    complaints: BTreeSet<String>,
    refused_news: Vec<String>,
}

#[godot_api(secondary)]
impl HotwitHost {
    /// Advances the agents by `delta` seconds.
    #[func(gd_self)]
    pub fn tick(mut this: Gd<Self>, delta: f64) -> bool {
        let is_ready = match this.bind().is_ticking {
            true => Err(Error::refused("a tick is under way already")),
            false if !(0.0..f64::INFINITY).contains(&delta) => {
                Err(Error::refused(format!("delta is {delta}; expected a number of seconds, 0 or more")))
            }
            false => Ok(()),
        };
        if Self::check(&this, "tick", is_ready.and_then(|()| Self::with_core(&this, |_| Ok(())))).is_none() {
            return false;
        }
        this.bind_mut().is_ticking = true;
        let has_ticked = Self::step(&this, delta).is_some();
        if this.is_instance_valid() {
            this.bind_mut().is_ticking = false;
        }
        has_ticked
    }
}

impl HotwitHost {
    fn step(this: &Gd<Self>, dt: f64) -> Option<()> {
        Self::start_operates(this);
        Self::install_hooks(this);
        let mut parts = Self::gather(this)?;
        let reply = Self::with_core(this, |core| parts.offer(&mut core.host, dt));
        let known = {
            let mut node = living(this)?;
            let mut node = node.bind_mut();
            if let Ok(reply) = &reply {
                node.roster.told.retain(|id, _| parts.departed.binary_search(id).is_err());
                node.roster.told.extend(parts.readings.into_iter().map(|it| (it.id, it.told)));
                node.operates.take_in(reply);
            }
            std::mem::replace(&mut node.roster.complaints, parts.complaints.clone())
        };
        parts.complaints.difference(&known).chain(&parts.refused_news).for_each(|it| Self::report(this, it));
        Self::check(this, "tick", reply).map(|reply| Self::dispatch(this, &reply))
    }

    fn gather(this: &Gd<Self>) -> Option<Parts> {
        let mut parts = Parts { departed: living(this)?.bind().roster.departed(), ..<_>::default() };
        let nodes = this.bind().roster.nodes.clone();
        for (id, nodes) in nodes {
            let Some(node) = living(&nodes[0]).filter(|node| node.is_inside_tree()) else { continue };
            let taken = |other| format!("{}: fixed_id {id} belongs to {}", path_of(other), path_of(&node));
            parts.complaints.extend(nodes[1..].iter().map(taken));
            let takes_over = parts.departed.binary_search(&id).is_ok();
            let told = living(this)?
                .bind()
                .roster
                .told
                .get(&id)
                .filter(|_| !takes_over)
                .cloned()
                .unwrap_or_default();
            let pixels_per_metre = this.bind().pixels_per_metre;
            match Reading::new(id, &node, told, pixels_per_metre) {
                Ok(mut reading) => {
                    if takes_over {
                        reading.body = reading.body.anew();
                    }
                    parts.readings.push(reading);
                }
                Err(error) => drop(parts.complaints.insert(format!("{}: {error}", path_of(&node)))),
            }
        }
        parts.news = std::mem::take(&mut living(this)?.bind_mut().news);
        Some(parts)
    }
}

impl Parts {
    fn offer(&mut self, host: &mut Host, dt: f64) -> Result<Reply> {
        host.tick(&self.frame(dt)).cloned().or_else(|_| {
            self.sift(host);
            host.tick(&self.frame(dt)).cloned()
        })
    }

    fn frame(&self, dt: f64) -> Frame {
        let mut frame = Frame::new(dt);
        for reading in &self.readings {
            frame.set.push(reading.body.clone());
            reading.casting.iter().for_each(|casting| merge(&mut frame, casting));
        }
        frame.remove.clone_from(&self.departed);
        self.news.iter().for_each(|news| merge(&mut frame, &news.frame));
        frame
    }

    /// The host refuses a frame whole, and one bad node must not stop the others.
    fn sift(&mut self, host: &mut Host) {
        self.readings.retain_mut(|reading| {
            let of_body = fault(host, Frame::default().with(reading.body.clone()));
            let of_casting = reading.casting.clone().and_then(|casting| fault(host, casting));
            if of_casting.is_some() {
                reading.withhold_casting();
            }
            let faults = of_body.iter().chain(&of_casting);
            self.complaints.extend(faults.map(|fault| format!("{}: {fault}", path_of(&reading.node))));
            of_body.is_none()
        });
        self.news.retain(|news| {
            let fault = fault(host, news.frame.clone());
            self.refused_news.extend(fault.iter().map(|fault| format!("{}: {fault}", news.from)));
            fault.is_none()
        });
    }
}

/// What is wrong with a part. With a `dt` that is always refused, the host lists every problem and changes nothing.
fn fault(host: &mut Host, mut part: Frame) -> Option<Error> {
    part.dt = -1.0;
    let mut problems = host.tick(&part).err()?.into_problems();
    problems.retain(|problem| !problem.message.starts_with("dt:"));
    (!problems.is_empty()).then(|| problems.into())
}
