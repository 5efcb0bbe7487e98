//! What an entity costs through the shared library, beside the Rust API: `cargo bench -p hotwit-c`.
//!
//! Both sides build each frame from the same arrays of a game's own, tick, and go through the Operates.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::ffi::{CStr, c_char};
use std::hint::black_box;
use std::time::{Duration, Instant};

use hotwit::{Entity, Frame, Host, Project};
use hotwit_c::*;
use libloading::Library;

const ENTITIES: usize = 10_000;
const TICKS: usize = 600;
const DT_S: f64 = 0.025;
const AIM: f64 = 1.2;

/// Enemies and players in pairs, which walk apart and together.
struct Body {
    id: u64,
    pos: [f32; 3],
    hp: f64,
}

fn bodies(tick: usize) -> Vec<Body> {
    let body = |nth: usize| {
        let (pair, apart_m) =
            (nth / 2, (nth % 2) as f32 * (7.0 + 6.0 * libm::sinf((tick + nth) as f32 / 40.0)));
        Body {
            id: nth as u64,
            pos: [(pair % 70) as f32 * 60.0 + apart_m, 0.0, (pair / 70) as f32 * 60.0],
            hp: 100.0,
        }
    };
    (0..ENTITIES).map(body).collect()
}

#[derive(Clone, Copy)]
struct Workload {
    name: &'static str,
    sends_hp: bool,
    has_minds: bool,
}

const WORKLOADS: [Workload; 3] = [
    Workload { name: "positions alone, with no agent", sends_hp: false, has_minds: false },
    Workload { name: "positions and a property, with no agent", sends_hp: true, has_minds: false },
    Workload { name: "the same, and half are dungeon agents", sends_hp: true, has_minds: true },
];

/// Takes a tick's bodies and whether it is the first, and gives a digest of the Operates.
type Side<'a> = Box<dyn FnMut(&[Body], bool) -> u64 + 'a>;

fn through_rust(workload: Workload) -> Side<'static> {
    let (mut host, mut frame) = (Host::new(&Project::stock().unwrap(), 1).unwrap(), Frame::new(DT_S));
    Box::new(move |bodies, is_first| {
        frame.clear();
        frame.set.extend(bodies.iter().map(|body| {
            let entity = Entity::new(body.id).pos(body.pos);
            let entity = if workload.sends_hp { entity.prop("hp", body.hp) } else { entity };
            match (is_first, body.id % 2 == 0 && workload.has_minds) {
                (true, true) => entity.kind("enemy").mind("dungeon"),
                (true, false) => entity.kind("player"),
                (false, _) => entity,
            }
        }));
        host.tick(&frame).unwrap().start.iter().map(|it| it.agent + it.args.iter().len() as u64).sum()
    })
}

fn through_c(library: &Library, workload: Workload) -> Side<'_> {
    macro_rules! function {
        ($name:literal, $($argument:ty),*) => {
            *library.get::<unsafe extern "C" fn($($argument),*) -> HotwitStatus>($name).unwrap()
        };
    }
    // SAFETY: the signatures are the header's, and the arrays outlast each call.
    unsafe {
        let (mut project, mut host) = (std::ptr::null_mut(), std::ptr::null_mut());
        function!("hotwit_project_stock", &mut *mut HotwitProject)(&mut project);
        function!("hotwit_host_new", *mut HotwitProject, u64, &mut *mut HotwitHost)(project, 1, &mut host);
        let tick = function!("hotwit_host_tick", *mut HotwitHost, *const HotwitFrame, *mut HotwitReply);
        let [hp, enemy, player, dungeon] = [c"hp", c"enemy", c"player", c"dungeon"].map(|text: &CStr| {
            let mut name = 0;
            function!("hotwit_name", *const c_char, &mut HotwitName)(text.as_ptr(), &mut name);
            name
        });
        let (mut set, mut props) = (Vec::new(), Vec::new());
        Box::new(move |bodies, is_first| {
            props.clear();
            if workload.sends_hp {
                let prop = |body: &Body| HotwitValue {
                    name: hp,
                    r#type: HOTWIT_NUMBER,
                    number: body.hp,
                    ..<_>::default()
                };
                props.extend(bodies.iter().map(prop));
            }
            set.clear();
            set.extend(bodies.iter().enumerate().map(|(nth, body)| {
                let (kind, mind) = match (is_first, body.id % 2 == 0 && workload.has_minds) {
                    (true, true) => (enemy, dungeon),
                    (true, false) => (player, 0),
                    (false, _) => (0, 0),
                };
                let (props, prop_count) = (props.as_ptr().wrapping_add(nth), workload.sends_hp.into());
                HotwitEntity {
                    id: body.id,
                    flags: HOTWIT_HAS_POS,
                    kind,
                    mind,
                    pos: body.pos,
                    props,
                    prop_count,
                    ..<_>::default()
                }
            }));
            let frame = HotwitFrame { dt: DT_S, set: set.as_ptr(), set_count: set.len(), ..<_>::default() };
            let mut reply = HotwitReply::default();
            assert_eq!(tick(host, &frame, &mut reply), HotwitStatus::HotwitOk);
            (0..reply.start_count)
                .map(|nth| *reply.start.add(nth))
                .map(|it| it.agent + u64::from(it.arg_count))
                .sum()
        })
    }
}

fn main() {
    let file = std::env::current_exe().unwrap().with_file_name(format!("{DLL_PREFIX}hotwit_c{DLL_SUFFIX}"));
    // SAFETY: it is this package's own library.
    let library = unsafe { Library::new(file) }.unwrap();
    println!(
        "{ENTITIES} entities, each sent on every tick; the median of {TICKS} ticks; C's aim is {AIM} times Rust"
    );
    for workload in WORKLOADS {
        let mut sides = [through_rust(workload), through_c(&library, workload)];
        let mut times = [Vec::new(), Vec::new()];
        for tick in 0..TICKS {
            let (bodies, mut digests) = (bodies(tick), [0; 2]);
            // They take turns to go first, so that neither always finds the bodies in the cache.
            for side in [tick % 2, 1 - tick % 2] {
                let began = Instant::now();
                digests[side] = sides[side](black_box(&bodies), tick == 0);
                times[side].push(began.elapsed());
            }
            assert_eq!(digests[0], digests[1], "the two sides started different Operates");
        }
        let [rust, c] = times.map(|mut times: Vec<Duration>| {
            times.sort_unstable();
            times[TICKS / 2].as_secs_f64() * 1e9 / ENTITIES as f64
        });
        println!("{:<42} Rust {rust:6.1} ns   C {c:6.1} ns   {:.2} times", workload.name, c / rust);
    }
}
