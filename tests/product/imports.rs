//! The folders of `host/` are one-way layers, as the code map in `docs/architecture.md` has them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use syn::visit::{self, Visit};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn files_in(folder: &str, ending: &str) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(root().join(folder)).into_iter().map(|it| it.unwrap().into_path());
    entries.filter(|path| path.extension().is_some_and(|it| it == ending)).collect()
}

/// Each folder of the code map from the top down, with the folders below it that it must not know.
fn code_map() -> Vec<(String, Vec<String>)> {
    let folders = |cell: &str| -> Vec<String> {
        cell.split('`').skip(1).step_by(2).filter_map(|it| Some(it.strip_suffix('/')?.into())).collect()
    };
    let doc = std::fs::read_to_string(root().join("docs/architecture.md")).unwrap();
    let table = doc.split_once("## Code map").unwrap().1.lines().skip_while(|line| !line.starts_with("| `"));
    let rows = table.take_while(|line| line.starts_with('|')).map(|line| line.split('|').collect::<Vec<_>>());
    rows.map(|cells| (folders(cells[1]).remove(0), folders(cells[3]))).collect()
}

/// What one file names, calls and defines.
#[derive(Default)]
struct Uses {
    paths: Vec<Vec<String>>,
    calls: BTreeSet<String>,
    functions: BTreeSet<String>,
    types: BTreeSet<String>,
    /// Each function of an `impl` that is of no trait, with its type.
    methods: Vec<(String, String)>,
}

impl Uses {
    fn of(source: &str) -> Self {
        let mut uses = Self::default();
        uses.visit_file(&syn::parse_file(source).unwrap());
        uses
    }

    fn add_tree(&mut self, start: &[String], tree: &syn::UseTree) {
        let with = |name: &syn::Ident| [start, &[name.to_string()]].concat();
        match tree {
            syn::UseTree::Path(path) => self.add_tree(&with(&path.ident), &path.tree),
            syn::UseTree::Name(name) => self.paths.push(with(&name.ident)),
            syn::UseTree::Rename(name) => self.paths.push(with(&name.ident)),
            syn::UseTree::Glob(_) => self.paths.push(start.to_vec()),
            syn::UseTree::Group(group) => group.items.iter().for_each(|item| self.add_tree(start, item)),
        }
    }
}

impl Visit<'_> for Uses {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add_tree(&[], &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.paths.push(path.segments.iter().map(|it| it.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    /// A macro's arguments are not parsed, so its paths are found in their text.
    fn visit_macro(&mut self, call: &syn::Macro) {
        let text = call.tokens.to_string().replace(" :: ", "::");
        let words = text.split(|it: char| !(it.is_alphanumeric() || "_:".contains(it)));
        self.paths.extend(words.map(|word| word.split("::").map(String::from).collect()));
    }

    fn visit_expr_method_call(&mut self, call: &syn::ExprMethodCall) {
        self.calls.insert(call.method.to_string());
        visit::visit_expr_method_call(self, call);
    }

    fn visit_signature(&mut self, signature: &syn::Signature) {
        self.functions.insert(signature.ident.to_string());
        visit::visit_signature(self, signature);
    }

    fn visit_item(&mut self, item: &syn::Item) {
        match item {
            syn::Item::Struct(it) => drop(self.types.insert(it.ident.to_string())),
            syn::Item::Enum(it) => drop(self.types.insert(it.ident.to_string())),
            syn::Item::Impl(syn::ItemImpl { trait_: None, self_ty, items, .. }) => {
                let syn::Type::Path(of) = &**self_ty else { panic!("an `impl` of no named type") };
                for item in items {
                    if let syn::ImplItem::Fn(it) = item {
                        let of = of.path.segments.last().unwrap().ident.to_string();
                        self.methods.push((of, it.sig.ident.to_string()));
                    }
                }
            }
            _ => {}
        }
        visit::visit_item(self, item);
    }
}

struct File {
    path: PathBuf,
    /// Its module, from its folder down.
    module: Vec<String>,
    uses: Uses,
}

fn library_files() -> Vec<File> {
    let read = |path: PathBuf| {
        let within = path.strip_prefix(root().join("host")).unwrap().with_extension("");
        let parts = within.iter().map(|it| it.to_str().unwrap().to_owned());
        let module = parts.filter(|it| it != "mod").collect();
        File { uses: Uses::of(&std::fs::read_to_string(&path).unwrap()), module, path }
    };
    let folders = files_in("host", "rs").into_iter().filter(|it| it.parent() != Some(&root().join("host")));
    folders.map(read).collect()
}

/// The folder that each name which `lib.rs` passes on has come from.
fn homes() -> BTreeMap<String, String> {
    let lib = Uses::of(&std::fs::read_to_string(root().join("host/lib.rs")).unwrap());
    let paths = lib.paths.iter().map(|path| path.strip_prefix(&["crate".into()]).unwrap_or(path));
    paths.filter(|path| path.len() > 1).map(|path| (path[path.len() - 1].clone(), path[0].clone())).collect()
}

/// The part of a path that follows the crate's root, if it leads there.
fn from_the_root<'a>(file: &File, path: &'a [String]) -> Option<&'a [String]> {
    let supers = path.iter().take_while(|it| *it == "super").count();
    let is_rooted = supers >= file.module.len() || path[0] == "crate";
    is_rooted.then(|| &path[supers.max(1)..]).filter(|rest| !rest.is_empty())
}

#[test]
fn a_folder_imports_only_those_below_it_that_the_code_map_allows() {
    let (map, homes) = (code_map(), homes());
    let place = |folder: &str| map.iter().position(|(name, _)| name == folder);
    let (mut wrong, mut imports) = (BTreeSet::new(), 0);
    for file in library_files() {
        let own = place(&file.module[0]).unwrap_or_else(|| panic!("{:?} is not in the code map", file.path));
        // The command is a crate of its own.
        for path in file.uses.paths.iter().filter(|_| file.module[0] != "cli") {
            let Some(path) = from_the_root(&file, path) else { continue };
            let folder = path.iter().take(2).find(|it| place(it).is_some() || homes.contains_key(*it));
            let folder = folder.unwrap_or_else(|| panic!("{:?}: {path:?} leads to no folder", file.path));
            let folder = if place(folder).is_some() { folder } else { &homes[folder] };
            imports += 1;
            if place(folder) < Some(own) || map[own].1.contains(folder) {
                wrong.insert(format!("{} imports {folder}/: {}", file.path.display(), path.join("::")));
            }
        }
    }
    assert!(wrong.is_empty() && imports > 500, "{imports} imports: {wrong:#?}");
}

/// An `impl` in a higher folder needs no import to be called.
#[test]
fn no_folder_calls_what_a_higher_one_has_added_to_a_type() {
    let (map, files) = (code_map(), library_files());
    let place = |file: &File| map.iter().position(|(name, _)| *name == file.module[0]);
    let mut added = 0;
    for file in &files {
        let is_own =
            |of: &String| files.iter().any(|it| place(it) == place(file) && it.uses.types.contains(of));
        let below = || files.iter().filter(|it| place(it) > place(file));
        for (of, method) in file.uses.methods.iter().filter(|(of, _)| !is_own(of)) {
            added += 1;
            if below().all(|it| !it.uses.functions.contains(method)) {
                let knows = |it: &&File| it.uses.paths.iter().flatten().any(|name| name == of);
                let caller = below().filter(knows).find(|it| it.uses.calls.contains(method));
                assert_eq!(caller.map(|it| &it.path), None, "{of}::{method} is in {:?}", file.path);
            }
        }
    }
    assert!(added > 10);
}

#[test]
fn the_sample_games_use_only_what_any_game_can() {
    let map = code_map();
    let lib = std::fs::read_to_string(root().join("host/lib.rs")).unwrap();
    for file in library_files().iter().filter(|file| file.module[0] == "games") {
        for path in file.uses.paths.iter().filter_map(|path| from_the_root(file, path)) {
            let is_folder = map.iter().any(|(name, _)| *name == path[0]);
            assert!(
                !is_folder || lib.contains(&format!("pub mod {};", path[0])),
                "{:?}: {path:?}",
                file.path
            );
        }
    }
}

/// The imports of types in comments count too.
#[test]
fn no_file_of_the_page_leads_back_to_itself() {
    let mut imports = BTreeMap::new();
    for file in files_in("host/editor/page", "js") {
        let text = std::fs::read_to_string(&file).unwrap();
        let named = text.split('"').filter(|it| it.starts_with('.') && it.ends_with(".js"));
        let others: Vec<_> = named.map(|it| dunce::canonicalize(file.with_file_name(it)).unwrap()).collect();
        imports.insert(dunce::canonicalize(file).unwrap(), others);
    }
    assert!(imports.values().flatten().count() > 100);
    while let Some((leaf, _)) =
        imports.iter().find(|(_, others)| !others.iter().any(|it| imports.contains_key(it)))
    {
        imports.remove(&leaf.clone());
    }
    assert!(imports.is_empty(), "there is a circle among {:#?}", imports.keys());
}
