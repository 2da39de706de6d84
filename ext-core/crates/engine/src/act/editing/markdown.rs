//! Markdown as the markup to paste, and as the text and formats that an editor should then have.

use chrome::probe::Run;
use pulldown_cmark::{CowStr, Event, HeadingLevel, Options, Parser, Tag, TagEnd};
use wire::{Code, Result};

pub struct Formatted {
    pub markup: String,
    /// A line for each block.
    pub text: String,
    pub runs: Vec<Run>,
}

pub fn parse(source: &str) -> Result<Formatted> {
    let parser = Parser::new_ext(source, Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TABLES);
    let events: Vec<Event> = parser.map(as_text).collect();
    let (mut text, mut runs) = (String::new(), Vec::new());
    // Each open tag, with the format that it gives.
    let mut open: Vec<Option<String>> = Vec::new();
    for event in &events {
        let ends_line = match event {
            Event::Start(tag) => {
                open.push(format_of(tag)?);
                matches!(tag, Tag::List(_) | Tag::Paragraph | Tag::CodeBlock(_))
            }
            Event::End(tag) => {
                open.pop();
                !matches!(tag, TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough | TagEnd::Link)
            }
            Event::Text(words) | Event::Code(words) => {
                let code = matches!(event, Event::Code(_)).then(|| "code".to_owned());
                let is_list = |it: &&String| ["numbered", "bulleted"].contains(&it.as_str());
                let innermost = open.iter().flatten().rfind(is_list).cloned();
                let others = open.iter().flatten().filter(|it| !is_list(it)).cloned();
                runs.push(Run {
                    text: words.to_string(),
                    formats: others.chain(innermost).chain(code).collect(),
                });
                text += words;
                false
            }
            _ => true,
        };
        if ends_line && !text.is_empty() && !text.ends_with('\n') {
            text.push('\n');
        }
    }
    let mut markup = String::new();
    pulldown_cmark::html::push_html(&mut markup, events.into_iter());
    // Editors that keep white space would make empty blocks of the line ends between tags.
    let markup = markup
        .replace(">\n<", "><")
        .replace("<br />\n", "<br>")
        .replace("\n<ul>", "<ul>")
        .replace("\n<ol", "<ol");
    Ok(Formatted {
        markup: markup.replace("\n</code></pre>", "</code></pre>").trim_end().to_owned(),
        text,
        runs,
    })
}

/// HTML in the source stays text, and a line break stays one.
fn as_text(event: Event<'_>) -> Event<'_> {
    match event {
        Event::Html(text) => Event::Text(CowStr::from(text.trim_end().to_owned() + " ")),
        Event::InlineHtml(text) => Event::Text(text),
        Event::Start(Tag::HtmlBlock) => Event::Start(Tag::Paragraph),
        Event::End(TagEnd::HtmlBlock) => Event::End(TagEnd::Paragraph),
        Event::SoftBreak => Event::HardBreak,
        other => other,
    }
}

fn format_of(tag: &Tag<'_>) -> Result<Option<String>> {
    let refusal = |problem: &str| Err(Code::InvalidRequest.error(format!("{problem} Nothing was entered.")));
    let format = match tag {
        Tag::Heading { level, .. } => HeadingLevel::to_string(level),
        Tag::List(Some(_)) => "numbered".to_owned(),
        Tag::List(None) => "bulleted".to_owned(),
        Tag::BlockQuote(_) => "quote".to_owned(),
        Tag::CodeBlock(_) => "code".to_owned(),
        Tag::Strong => "bold".to_owned(),
        Tag::Emphasis => "italic".to_owned(),
        Tag::Strikethrough => "struck".to_owned(),
        Tag::Link { dest_url, .. } => match url::Url::parse(dest_url) {
            Ok(url) if !["http", "https", "mailto", "tel"].contains(&url.scheme()) => {
                return refusal("A link in Markdown must be relative, or of http, https, mailto or tel.");
            }
            _ => format!("link {dest_url}"),
        },
        Tag::Image { .. } => return refusal("Markdown cannot bring a picture. Add it with upload."),
        _ => return Ok(None),
    };
    Ok(Some(format))
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn markup_in_the_source_stays_text() {
        let formatted = parse("# A <img src=x onerror=y>\n\n- **b**\n  1. c").unwrap();
        assert_eq!(
            formatted.markup,
            "<h1>A &lt;img src=x onerror=y&gt;</h1><ul><li><strong>b</strong><ol><li>c</li></ol></li></ul>"
        );
        assert_eq!(formatted.text, "A <img src=x onerror=y>\nb\nc\n");
        assert_eq!(formatted.runs.last().unwrap().formats, ["numbered"]);
        assert!(parse("[x](javascript:alert(1))").is_err());
    }
}
