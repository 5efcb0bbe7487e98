//! Enums whose variants are written as words, in JSON and in scripts.

/// An enum that has only these words.
macro_rules! words {
    ($(#[$about:meta])* $name:ident { $($(#[$doc:meta])* $variant:ident = $word:literal,)* }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$doc])* #[doc = concat!("Written `", $word, "`.")] #[serde(rename = $word)] $variant,)*
        }

        impl $name {
            /// Its word.
            pub fn as_str(self) -> &'static str {
                match self { $(Self::$variant => $word,)* }
            }
        }
    };
}

/// An enum to which scripts may add words of their own. It can be used wherever its word can.
macro_rules! open_words {
    ($(#[$about:meta])* $name:ident { $($variant:ident = $word:literal,)* }) => {
        $(#[$about])*
        #[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
        #[non_exhaustive]
        pub enum $name {
            $(#[doc = concat!("Written `", $word, "`.")] #[serde(rename = $word)] $variant,)*
            /// A word of a script's or a hook's own.
            #[serde(untagged)]
            Other($crate::Name),
        }

        impl From<$crate::Name> for $name {
            fn from(word: $crate::Name) -> Self {
                match &*word { $($word => Self::$variant,)* _ => Self::Other(word) }
            }
        }

        impl std::ops::Deref for $name {
            type Target = str;

            fn deref(&self) -> &str {
                match self { $(Self::$variant => $word,)* Self::Other(word) => word }
            }
        }

        impl PartialEq<&str> for $name {
            fn eq(&self, word: &&str) -> bool {
                **self == **word
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self)
            }
        }
    };
}

pub(crate) use open_words;
pub(crate) use words;
