//! One module a format.

pub(crate) mod inferencemax;

macro_rules! formats {
    ($($format:ident $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Format { $($format,)* }

        /// The names that [`Options::from`](crate::Options::from) takes.
        pub const FORMATS: &[&str] = &[$($name),*];
        const ALL: &[Format] = &[$(Format::$format),*];
    };
}

formats! {
    InferenceMax "inferencemax",
}

impl Format {
    pub fn name(self) -> &'static str {
        FORMATS[self as usize]
    }

    pub fn named(name: &str) -> Option<Format> {
        let name = name.trim().to_ascii_lowercase();
        ALL.iter().copied().find(|format| format.name() == name)
    }
}
