//! Names as people type them: in any letter case, and now and then misspelt.

/// The most names that a hint lists.
const MAX_LISTED: usize = 40;
/// How much of a name is looked at and shown.
const MAX_LETTERS: usize = 80;

/// A name that means nothing, and what might have been meant.
#[derive(Debug)]
pub struct Unknown {
    pub message: String,
    pub help: String,
}

impl Unknown {
    pub fn new<'a>(what: &str, wanted: &str, names: impl Iterator<Item = &'a str> + Clone) -> Self {
        let plain = plain(wanted);
        let distances =
            names.clone().map(|name| (strsim::osa_distance(&plain, &self::plain(name)), name));
        let near =
            |&(distance, name): &(usize, &str)| distance <= (name.len().min(plain.len()) + 2) / 3;
        let listed: Vec<&str> = names.take(MAX_LISTED + 1).collect();
        let help = match distances.filter(near).min_by_key(|(distance, _)| *distance) {
            Some((_, nearest)) => format!("did you mean `{nearest}`?"),
            None if listed.is_empty() => "there are none here".into(),
            None if listed.len() > MAX_LISTED => String::new(),
            None => format!("choose from {}", listed.join(", ")),
        };
        Self { message: format!("unknown {what} `{wanted:.MAX_LETTERS$}`"), help }
    }
}

fn plain(name: &str) -> String {
    let letters =
        name.chars().take(MAX_LETTERS).filter(|it| !it.is_whitespace() && !"-_".contains(*it));
    letters.flat_map(char::to_lowercase).collect()
}

/// The index of the name that `wanted` means. `South East` and `south_east` both mean `south-east`,
/// as long as no other name reads that way.
pub fn find_name<'a>(
    what: &str,
    wanted: &str,
    names: impl Iterator<Item = &'a str> + Clone,
) -> Result<usize, Unknown> {
    if let Some(index) = names.clone().position(|name| name == wanted) {
        return Ok(index);
    }
    let plain_wanted = plain(wanted);
    let mut alike = names.clone().enumerate().filter(|(_, name)| plain(name) == plain_wanted);
    match (alike.next(), alike.next()) {
        (Some((index, _)), None) => Ok(index),
        (Some((_, one)), Some((_, other))) => Err(Unknown {
            message: format!("the {what} `{wanted:.MAX_LETTERS$}` could be `{one}` or `{other}`"),
            help: "spell it exactly as one of them".into(),
        }),
        (None, _) => Err(Unknown::new(what, wanted, names)),
    }
}
