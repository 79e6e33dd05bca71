//! Diagnostics as a terminal shows them.

use std::fmt;

use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError, MietteSpanContents,
    SourceCode, SourceSpan, SpanContents,
};

use super::{Diagnostic, Place, Severity};

impl Diagnostic {
    /// The message, the line that it is about, and the help, on several lines.
    pub fn report(&self, colour: bool) -> String {
        let theme =
            if colour { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
        let handler =
            GraphicalReportHandler::new_themed(theme).with_wrap_lines(false).with_context_lines(0);
        let mut text = String::new();
        match handler.render_report(&mut text, self) {
            Ok(()) => text,
            Err(fmt::Error) => format!("{self}\n"),
        }
    }
}

impl miette::Diagnostic for Diagnostic {
    fn severity(&self) -> Option<miette::Severity> {
        Some(match self.severity {
            Severity::Error => miette::Severity::Error,
            Severity::Warning => miette::Severity::Warning,
        })
    }

    fn help(&self) -> Option<Box<dyn fmt::Display + '_>> {
        self.help.as_ref().map(|help| Box::new(help) as _)
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        self.place.as_ref().map(|place| place as _)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        let place = self.place.as_ref()?;
        let byte = |letters: u32| {
            place
                .text
                .char_indices()
                .nth(letters as usize)
                .map_or(place.text.len(), |(byte, _)| byte)
        };
        let first = place.column.saturating_sub(1);
        let span = byte(first)..byte(first + place.length);
        Some(Box::new([LabeledSpan::underline(span)].into_iter()))
    }
}

/// A source of one line, under its true number.
impl SourceCode for Place {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let (line, whole) = (self.line.saturating_sub(1) as usize, (0..self.text.len()).into());
        Ok(Box::new(MietteSpanContents::new(self.text.as_bytes(), whole, line, span.offset(), 1)))
    }
}
