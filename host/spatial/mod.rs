//! Who is near, and who can be seen.
//!
//! Positions are in metres and y is up. Queries are exact in three dimensions, but the indexes divide only
//! the ground (x and z), because game worlds are mostly flat.
//!
//! ```
//! use hotwit::spatial::{Grid, Hit, Shape, Wall, Walls};
//!
//! let mut fish = Grid::default();
//! fish.rebuild([(7, [3.0, 0.0, 4.0]), (8, [-2.0, 0.0, 0.0])]);
//!
//! let mut seen = Vec::new();
//! fish.within(&Shape::cone([0.0; 3], [1.0, 0.0, 0.0], 10.0, 120.0), |_| true, &mut seen);
//! assert_eq!(seen, [Hit { key: 7, distance_m: 5.0 }]);
//!
//! let walls = Walls::new(vec![Wall::new([1.0, 0.0, -5.0], [1.0, 0.0, 5.0])]);
//! assert!(!walls.clear_line([0.0; 3], [3.0, 0.0, 4.0]));
//! ```

mod batch;
mod grid;
mod hit;
mod nearest;
mod patch;
mod points;
mod runs;
mod shape;
mod sight;
mod tiles;
mod visit;
mod wall;
mod walls;

pub use batch::Batch;
pub use grid::Grid;
pub use hit::Hit;
pub use shape::Shape;
pub use wall::Wall;
pub use walls::Walls;
