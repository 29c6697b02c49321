//! Something that a user can set, and how it is spelt in each place where they can set it.

/// Where the user will act on advice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Medium {
    /// A command line, with flags.
    Terminal,
    /// A site's `wattsheet.toml`.
    Config,
    /// A marker in a page or post.
    Marker,
    /// The controls of a live page. Its reader cannot change how the author's files are read.
    Form,
}

/// Where a setting lives when it is not a flag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Home {
    Assumptions,
    Selection,
    /// A `[[source]]`, or a marker that names its own files.
    Reading,
    SourceOnly,
    MarkerOnly,
    /// A flag of this command, which anyone with a terminal can run.
    Command(&'static str),
    /// A flag of the command that is running.
    FlagOnly,
}

/// Where a site's author types a setting.
#[derive(Clone, Copy)]
pub(crate) enum Whereabouts {
    Marker,
    /// This table of `wattsheet.toml`.
    Table(&'static str),
}

/// A key or reading option that advice names. With an empty value, it is named and given none.
///
/// A value in capitals, such as `N` or `NAME`, stands for one that the user chooses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setting {
    home: Home,
    name: &'static str,
    /// The part after the dot in `fill.hardware` or `kw.h200`, or empty.
    member: String,
    value: String,
    is_switch: bool,
    is_quoted: bool,
}

impl Setting {
    fn new(home: Home, name: &'static str, value: &str) -> Setting {
        Setting { home, name, member: String::new(), value: value.into(), is_switch: false, is_quoted: false }
    }

    /// A key on power or on the user's own query: `--grid VALUE`.
    pub fn assumption(key: &'static str, value: &str) -> Setting {
        Setting::new(Home::Assumptions, key, value)
    }

    /// A key on which rows show: `--at-speed N`.
    pub fn selection(key: &'static str, value: &str) -> Setting {
        Setting::new(Home::Selection, key, value)
    }

    /// A key of one element: `--baseline LABEL`.
    pub fn element(key: &'static str, value: &str) -> Setting {
        Setting::new(Home::MarkerOnly, key, value)
    }

    /// A fact for runs that lack it: `--fill hardware=NAME`.
    pub fn fill(field: &str, value: &str) -> Setting {
        Setting::new(Home::Reading, "fill", value).member(field)
    }

    /// A fact in place of the file's own: `--set hardware=NAME`.
    pub fn set(field: &str, value: &str) -> Setting {
        Setting::new(Home::Reading, "set", value).member(field)
    }

    /// Where paths hold facts: `--path PATTERN`.
    pub fn path(pattern: &str) -> Setting {
        Setting::new(Home::Reading, "path", pattern)
    }

    /// What a column holds: `--map COLUMN=FIELD`.
    pub fn map(column: &str, field: &str) -> Setting {
        Setting::new(Home::Reading, "map", field).member(column)
    }

    /// The format to read a file as: `--from FORMAT`.
    pub fn format(name: &str) -> Setting {
        Setting::new(Home::Reading, "from", name)
    }

    /// `--lenient`.
    pub fn lenient() -> Setting {
        Setting { is_switch: true, ..Setting::new(Home::Reading, "lenient", "true") }
    }

    /// `--latest`.
    pub fn latest() -> Setting {
        Setting { is_switch: true, ..Setting::selection("latest", "true") }
    }

    /// `--power-log FILE`.
    pub fn power_log(file: &str) -> Setting {
        Setting::new(Home::SourceOnly, "power-log", file)
    }

    /// A flag that has no other form. Away from the terminal, the remedy that names it is left out.
    pub fn flag(name: &'static str, value: &str) -> Setting {
        Setting::new(Home::FlagOnly, name, value)
    }

    /// A flag that helps with any figure. A site's author is given the whole `command` to run it with.
    pub fn flag_of(command: &'static str, name: &'static str, value: &str) -> Setting {
        Setting::new(Home::Command(command), name, value)
    }

    /// One member of a family of keys, such as the `h200` of `kw.h200`.
    #[must_use]
    pub fn member(mut self, member: &str) -> Setting {
        self.member = member.into();
        self
    }

    /// Always in quotes on a command line, for a placeholder whose real value may hold spaces.
    #[must_use]
    pub fn quoted(mut self) -> Setting {
        self.is_quoted = true;
        self
    }

    /// Whether someone who works in `medium` can act on it.
    pub(crate) fn is_open_to(&self, medium: Medium) -> bool {
        match medium {
            Medium::Terminal => true,
            Medium::Config | Medium::Marker => self.home != Home::FlagOnly,
            Medium::Form => matches!(self.home, Home::Assumptions | Home::Selection),
        }
    }

    /// Where someone who works in `medium` writes it. Some settings exist only in a marker, or only in TOML.
    fn written_in(&self, medium: Medium) -> Medium {
        match (medium, self.home) {
            (Medium::Config, Home::MarkerOnly) => Medium::Marker,
            (Medium::Marker, Home::SourceOnly) => Medium::Config,
            _ => medium,
        }
    }

    /// The setting as it is typed in `medium`.
    pub(crate) fn spelled(&self, medium: Medium) -> String {
        match (self.written_in(medium), self.home) {
            (Medium::Terminal, _) => self.as_flag(),
            (_, Home::Command(command)) => format!("`wattsheet {command} FILE {}`", self.as_flag()),
            (Medium::Config, _) => self.as_toml(),
            (Medium::Marker, _) => self.as_marker_key(),
            (Medium::Form, _) => self.as_field(),
        }
    }

    /// Where to type it, unless that goes without saying.
    pub(crate) fn whereabouts(&self, medium: Medium) -> Option<Whereabouts> {
        match (self.written_in(medium), self.home) {
            (Medium::Terminal | Medium::Form, _) | (_, Home::Command(_) | Home::FlagOnly) => None,
            (Medium::Marker, _) => Some(Whereabouts::Marker),
            (Medium::Config, Home::Assumptions) => Some(Whereabouts::Table("[assumptions]")),
            (Medium::Config, Home::Selection) => Some(Whereabouts::Table("[selection]")),
            (Medium::Config, _) => Some(Whereabouts::Table("the file's [[source]]")),
        }
    }

    pub(crate) fn as_flag(&self) -> String {
        let flag = ["--", self.name].concat();
        if self.is_switch || self.value.is_empty() {
            return flag;
        }
        let separator = if self.member.is_empty() { "" } else { "=" };
        let argument = [&self.member, separator, &self.value].concat();
        if self.is_quoted || !is_made_of(&argument, b"-._,/=:+") {
            return [&flag, " '", &argument.replace('\'', r"'\''"), "'"].concat();
        }
        [&flag, " ", &argument].concat()
    }

    fn as_toml(&self) -> String {
        let is_bare_key = is_made_of(&self.member, b"-_") && !self.is_quoted;
        let key = self.dotted(&if is_bare_key { self.member.clone() } else { toml_string(&self.member) });
        let is_number = matches!(&*self.value, "N" | "KW") || super::decimal::parse(&self.value).is_some();
        match &*self.value {
            "" => format!("`{key}`"),
            value if is_number || self.is_switch => format!("`{key} = {value}`"),
            value => format!("`{key} = {}`", toml_string(value)),
        }
    }

    fn as_marker_key(&self) -> String {
        let key = self.dotted(&marker_word(&self.member, self.is_quoted));
        if self.value.is_empty() {
            return format!("`{key}`");
        }
        format!("{key}={}", marker_word(&self.value, false))
    }

    pub(crate) fn as_field(&self) -> String {
        let is_placeholder = self.value.bytes().all(|byte| byte.is_ascii_uppercase());
        let value = if is_placeholder { String::new() } else { [" to ", &self.value].concat() };
        let member = if self.member.is_empty() { String::new() } else { [" for ", &self.member].concat() };
        ["\"", control_name(self.name), "\"", &member, &value].concat()
    }

    pub(crate) fn parts(&self) -> (&'static str, &str, &str) {
        (self.name, &self.member, &self.value)
    }

    fn dotted(&self, member: &str) -> String {
        if self.member.is_empty() { self.name.into() } else { [self.name, ".", member].concat() }
    }
}

/// The label of the control that sets `key` on a page. A key that has none keeps its name.
pub fn control_name(key: &str) -> &str {
    const NAMES: &str = "power-set=Power basis,kw=Power for one GPU,overhead=Server overhead,pue=Cooling (PUE),\
        utilization=Utilization,idle=Idle power,grid=Grid,water=Water,offsite-water=Off-site water,\
        embodied=Embodied carbon,lifetime=Lifetime,price=Price,currency=Currency,equivalent=Equivalent,\
        input-tokens=Input tokens,output-tokens=Output tokens,cached-tokens=Cached tokens,queries=Queries,\
        cached-cost=Cache read,stand-in=Stand-in,group-by=Group by,\
        cache-in-input=Input holds cache reads,date-order=Order of dates,model=Model,precision=Precision,\
        hardware=Hardware,framework=Software,workload=Query length,search=Search,min-speed=Least speed,at-speed=Speed";
    let stem = key.split('.').next().unwrap_or(key);
    NAMES.split(',').find_map(|pair| pair.strip_prefix(stem)?.strip_prefix('=')).unwrap_or(key)
}

fn is_made_of(text: &str, punctuation: &[u8]) -> bool {
    text.bytes().all(|byte| byte.is_ascii_alphanumeric() || punctuation.contains(&byte))
}

fn toml_string(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', r"\\").replace('"', "\\\""))
}

/// A marker has no escapes, so a text with one kind of quote goes in the other.
fn marker_word(text: &str, is_quoted: bool) -> String {
    if text.contains('"') {
        format!("'{text}'")
    } else if is_quoted || text.contains([' ', '\'']) {
        format!("\"{text}\"")
    } else {
        text.into()
    }
}
