//! The regions a query can ask about.

use glam::{DVec3, Vec3, Vec4};

use super::points::Quad;

/// Relative allowance for `f32` rounding, a few units in the last place.
const ROUNDING: f32 = 1e-6;

/// A region of space. Its boundary is inside it.
///
/// A shape contains nothing if its origin is not finite, its radius is negative, or a size is NaN. Sizes may
/// be infinite. A facing need not be normalised; one that is zero or not finite means +x.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    origin: Vec3,
    /// No point of the shape is further than this from the origin. Negative for an empty shape.
    reach_squared: f32,
    /// 1 where height counts towards the reach, 0 where it does not.
    height_weight: f32,
    /// The ground the shape covers, generously: least x and z, then greatest.
    area: Vec4,
    form: Form,
}

#[derive(Clone, Copy, Debug)]
enum Form {
    Sphere,
    Cone { facing: Vec3, min_cosine: f32 },
    Box { facing: [f32; 2], x: [f32; 2], z: [f32; 2], slack_m: f32 },
}

impl Shape {
    const EMPTY: Self = Self {
        origin: Vec3::ZERO,
        reach_squared: -1.0,
        height_weight: 1.0,
        area: Vec4::NAN,
        form: Form::Sphere,
    };

    /// Everything within `radius_m` of `center`.
    #[inline]
    pub fn sphere(center: impl Into<[f32; 3]>, radius_m: f32) -> Self {
        let origin = Vec3::from(center.into());
        if !(radius_m >= 0.0 && origin.is_finite()) {
            std::hint::cold_path();
            return Self::EMPTY;
        }
        let reach_squared = radius_m * radius_m;
        // The area must cover what the test accepts, even where squaring overflows or underflows.
        let reach_m =
            if reach_squared == f32::INFINITY { f32::INFINITY } else { radius_m * (1.0 + ROUNDING) + 1e-18 };
        let area =
            Vec4::new(origin.x, origin.z, origin.x, origin.z) + Vec4::new(-1.0, -1.0, 1.0, 1.0) * reach_m;
        Self { origin, reach_squared, height_weight: 1.0, area, form: Form::Sphere }
    }

    /// Everything within `range_m` of `apex` and within half of `angle_deg` of `facing`, the apex included.
    ///
    /// The angle is the full opening, and is clamped to 0 to 360.
    #[inline]
    pub fn cone(
        apex: impl Into<[f32; 3]>,
        facing: impl Into<[f32; 3]>,
        range_m: f32,
        angle_deg: f32,
    ) -> Self {
        let sphere = Self::sphere(apex, range_m);
        if angle_deg >= 360.0 {
            return sphere;
        }
        let min_cosine = libm::cosf((angle_deg.clamp(0.0, 360.0) / 2.0).to_radians()) - ROUNDING / 2.0;
        Self { form: Form::Cone { facing: direction(facing.into()), min_cosine }, ..sphere }
    }

    /// A rectangle on the ground that turns with `facing`, at any height.
    ///
    /// `x` bounds the offset from `origin` along the facing projected on the ground. `z` bounds the offset
    /// across it, towards the world's +z when facing +x. Each pair may come in either order.
    pub fn turned_box(
        origin: impl Into<[f32; 3]>,
        facing: impl Into<[f32; 3]>,
        x: [f32; 2],
        z: [f32; 2],
    ) -> Self {
        let (origin, facing) = (Vec3::from(origin.into()), facing.into());
        if !origin.is_finite() || x.iter().chain(&z).any(|bound| bound.is_nan()) {
            return Self::EMPTY;
        }
        let facing = direction([facing[0], 0.0, facing[2]]);
        // Endless bounds are made finite because they are multiplied by components that may be zero.
        let [x, z] = [x, z].map(|[a, b]| [a.min(b), a.max(b)].map(|bound| bound.clamp(-1e37, 1e37)));
        // A point placed on an edge, as origin plus offset, has been rounded at the origin's magnitude.
        let slack_m = origin.x.abs().max(origin.z.abs()) * f32::EPSILON / 2.0;

        let along = Vec4::new(x[0], x[0], x[1], x[1]);
        let across = Vec4::new(z[0], z[1], z[0], z[1]);
        let corners_x = along * facing.x - across * facing.z;
        let corners_z = along * facing.z + across * facing.x;
        let furthest_m = along.abs().max_element() + across.abs().max_element();
        let margin_m = 4.0 * (furthest_m * ROUNDING + slack_m);
        let area = Vec4::new(
            origin.x + (corners_x.min_element() - margin_m),
            origin.z + (corners_z.min_element() - margin_m),
            origin.x + (corners_x.max_element() + margin_m),
            origin.z + (corners_z.max_element() + margin_m),
        );
        let reach_m = furthest_m + margin_m;
        let form = Form::Box { facing: [facing.x, facing.z], x, z, slack_m };
        Self { origin, reach_squared: reach_m * reach_m, height_weight: 0.0, area, form }
    }

    /// Whether `point` is in the shape. A [`Grid`](super::Grid) finds exactly the points for which this
    /// holds.
    #[inline]
    pub fn contains(&self, point: impl Into<[f32; 3]>) -> bool {
        let point = Vec3::from(point.into());
        let offset = point - self.origin;
        let weighted = Vec3::new(offset.x, offset.y * self.height_weight, offset.z);
        point.is_finite() && weighted.length_squared() <= self.reach_squared && self.admits(offset)
    }

    #[inline]
    pub(super) fn origin(&self) -> Vec3 {
        self.origin
    }

    #[inline]
    pub(super) fn area(&self) -> Vec4 {
        self.area
    }

    /// The first half of [`Self::contains`] for four points at once, a bit for each. It must round the same
    /// way.
    #[inline]
    pub(super) fn reaches(&self, quad: &Quad) -> u32 {
        let x = quad.x - self.origin.x;
        let y = (quad.y - self.origin.y) * self.height_weight;
        let z = quad.z - self.origin.z;
        (x * x + y * y + z * z).cmple(Vec4::splat(self.reach_squared)).bitmask()
    }

    /// The second half: whether an offset from the origin, known to be in reach, is in the shape.
    #[inline]
    pub(super) fn admits(&self, offset: Vec3) -> bool {
        match self.form {
            Form::Sphere => true,
            Form::Cone { facing, min_cosine } => offset.dot(facing) >= min_cosine * offset.length(),
            Form::Box { facing, x, z, slack_m } => {
                let along = offset.x * facing[0] + offset.z * facing[1];
                let across = offset.z * facing[0] - offset.x * facing[1];
                // A facing made from a quarter turn's sine and cosine is not quite on its axis.
                let slack_m = slack_m + (offset.x.abs() + offset.z.abs()) * (ROUNDING / 2.0);
                let between =
                    |value: f32, [min, max]: [f32; 2]| (min - slack_m..=max + slack_m).contains(&value);
                between(along, x) && between(across, z)
            }
        }
    }
}

/// Normalises in `f64`, where no `f32` is too large or too small to square.
#[inline]
fn direction(facing: [f32; 3]) -> Vec3 {
    Vec3::from(facing).as_dvec3().normalize_or(DVec3::X).as_vec3()
}
