//! A module hands the page, as it stands, to a larger one. No history is kept for this.
//!
//! Whatever a reader can change under the small or the middle module must be both given and taken here.

#[cfg(not(feature = "extras"))]
mod giving;
#[cfg(feature = "analyses")]
mod taking;

/// A part of a page's state. Each comes with the number of its owner, a name and a value, as far as it has them.
#[derive(Clone, Copy)]
pub enum Part {
    /// A group of a site's elements.
    SiteGroup,
    /// A group of embeds.
    EmbedGroup,
    /// A key of a group.
    Assumption,
    /// A key of an element, a hidden series, an open row or more rows.
    Choice,
    /// What was ignored in the page's link.
    Notice,
    /// The words for a screen reader.
    Announcement,
    /// What was refused in a field that the reader has left.
    LeftEntry,
    /// What is being typed.
    Entry,
}
