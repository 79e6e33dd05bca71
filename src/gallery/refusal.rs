use super::StoreError;
use crate::protocol::GalleryId;

/// Why the gallery did not do what it was asked.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("the gallery has no level {0}; it may have been withdrawn")]
    NoLevel(GalleryId),
    #[error("only its author can change or withdraw a level")]
    NotYours,
    #[error("this plays just like \"{name}\" by {author} (no. {id}); change more than its words")]
    Twin { id: GalleryId, name: String, author: String },
    #[error("the gallery keeps at most {0} {1}")]
    Full(u32, &'static str),
    #[error(transparent)]
    Store(#[from] StoreError),
}
