//! Projects.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use hotwit::Project;

use crate::HotwitStatus;
use crate::handles::Handles;
use crate::raw::{self, give};
use crate::status::{Fallible, guarded};

/// One revision of the scripts, Methods and presets, with nothing wrong in it. It never changes, any thread may use
/// it, and it may be freed while hosts run it.
pub struct HotwitProject;

pub(crate) static PROJECTS: Handles<HotwitProject, Project> = Handles::new("project");

fn make(
    project: Option<&mut MaybeUninit<*mut HotwitProject>>,
    make: impl FnOnce() -> Fallible<Project>,
) -> HotwitStatus {
    guarded(|| give(project, "project", || Ok(PROJECTS.add(make()?))))
}

/// Reads a folder that has `methods/` in it, or a pack. A refusal lists every problem in every file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hotwit_project_open(
    folder: *const c_char,
    project: Option<&mut MaybeUninit<*mut HotwitProject>>,
) -> HotwitStatus {
    make(project, || Ok(Project::open(unsafe { raw::text(folder, "folder") }?)?))
}

/// Reads the bytes of a file that `hotwit pack` has made. It touches no file, and can store no run.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hotwit_project_unpack(
    bytes: *const u8,
    count: usize,
    project: Option<&mut MaybeUninit<*mut HotwitProject>>,
) -> HotwitStatus {
    make(project, || Ok(Project::unpack(unsafe { raw::array(bytes, count, "bytes") }?)?))
}

/// The built-in sample minds.
#[unsafe(no_mangle)]
pub extern "C" fn hotwit_project_stock(
    project: Option<&mut MaybeUninit<*mut HotwitProject>>,
) -> HotwitStatus {
    make(project, || Ok(Project::stock()?))
}

/// Makes another project, with a mod's folder laid over this one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hotwit_project_with_mod(
    project: *const HotwitProject,
    folder: *const c_char,
    modded: Option<&mut MaybeUninit<*mut HotwitProject>>,
) -> HotwitStatus {
    make(modded, || Ok(PROJECTS.get(project)?.with_mod(unsafe { raw::text(folder, "folder") }?)?))
}

/// Frees a project. Null is let be.
#[unsafe(no_mangle)]
pub extern "C" fn hotwit_project_free(project: *mut HotwitProject) -> HotwitStatus {
    guarded(|| PROJECTS.free(project))
}
