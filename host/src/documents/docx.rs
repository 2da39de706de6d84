//! A Word document: its headings, lists, tables and notes, with tracked changes as accepted.

use std::io::{Cursor, Read};

use quick_xml::events::{BytesStart, Event};

use super::parts::{Document, Fault, table};

pub fn read(bytes: &[u8]) -> Result<Document, Fault> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(Fault::broken)?;
    let mut names = Vec::new();
    for kind in ["header", "document", "footnotes", "endnotes", "footer"] {
        let is_it = |name: &String| {
            name.strip_prefix("word/").is_some_and(|it| it.starts_with(kind) && it.ends_with(".xml"))
        };
        names.extend((0..archive.len()).filter(|at| {
            archive.name_for_index(*at).and_then(Result::ok).map(String::from).is_some_and(|it| is_it(&it))
        }));
    }
    let mut texts = Vec::new();
    for index in names {
        let mut xml = String::new();
        archive.by_index(index).map_err(Fault::broken)?.read_to_string(&mut xml).map_err(Fault::broken)?;
        texts.push(markdown(&xml).map_err(Fault::broken)?.trim().to_owned());
    }
    texts.retain(|text| !text.is_empty());
    texts.dedup();
    Ok(Document::whole("Word document", texts.join("\n\n")))
}

#[derive(Default)]
struct Writer {
    text: String,
    /// What the paragraph begins with.
    mark: String,
    paragraph: String,
    /// Those that are open, each by its rows.
    tables: Vec<Vec<Vec<String>>>,
    span: usize,
}

fn markdown(xml: &str) -> Result<String, quick_xml::Error> {
    let (mut reader, mut writer, mut is_in_text) =
        (quick_xml::Reader::from_str(xml), Writer::default(), false);
    reader.config_mut().expand_empty_elements = true;
    loop {
        match reader.read_event()? {
            Event::Start(tag)
                if ["Fallback", "del", "moveFrom", "tabs"].contains(&tag.local_name().as_ref()) =>
            {
                reader.read_to_end(tag.name())?;
            }
            Event::Start(tag) => {
                is_in_text = tag.local_name().as_ref() == "t";
                writer.open(&tag);
            }
            Event::End(tag) => {
                is_in_text = false;
                writer.close(tag.local_name().as_ref());
            }
            Event::Text(text) if is_in_text => writer.paragraph += &text.xml10_content(),
            Event::GeneralRef(name) if is_in_text => {
                writer.paragraph += &quick_xml::escape::unescape(&format!("&{};", name.xml10_content()))?;
            }
            Event::Eof => return Ok(writer.text),
            _ => {}
        }
    }
}

impl Writer {
    fn open(&mut self, tag: &BytesStart) {
        let value = tag
            .try_get_attribute("w:val")
            .ok()
            .flatten()
            .map(|it| it.value.to_lowercase())
            .unwrap_or_default();
        let level = value.chars().last().and_then(|it| it.to_digit(10)).unwrap_or(0) as usize;
        let is_heading =
            ["heading", "berschrift", "titre", "ttulo", "titolo", "kop"].iter().any(|it| value.contains(it));
        match tag.local_name().as_ref() {
            "pStyle" if value == "title" || is_heading => self.mark = "#".repeat(level.clamp(1, 6)) + " ",
            "pStyle" if value.starts_with("listbullet") || value.starts_with("listnumber") => {
                self.mark = "- ".into()
            }
            "ilvl" if !self.mark.starts_with('#') => self.mark = "  ".repeat(level) + "- ",
            "tab" => self.paragraph.push('\t'),
            "br" | "cr" => self.paragraph.push('\n'),
            "noBreakHyphen" => self.paragraph.push('-'),
            "gridSpan" => self.span = value.parse::<usize>().unwrap_or(1).min(64),
            "tbl" => self.tables.push(Vec::new()),
            "tr" => self.tables.last_mut().into_iter().for_each(|rows| rows.push(Vec::new())),
            "tc" => self.row().into_iter().for_each(|row| row.push(String::new())),
            _ => {}
        }
    }

    fn row(&mut self) -> Option<&mut Vec<String>> {
        self.tables.last_mut()?.last_mut()
    }

    fn close(&mut self, name: &str) {
        let block = match name {
            "p" if self.paragraph.trim().is_empty() => return self.mark.clear(),
            "p" => std::mem::take(&mut self.mark) + &std::mem::take(&mut self.paragraph),
            "tbl" if self.tables.len() > 1 => {
                Vec::from_iter(self.tables.pop().into_iter().flatten().map(|it| it.join(" "))).join("\n")
            }
            "tbl" => table(&self.tables.pop().unwrap_or_default()),
            "tc" => {
                let spanned = std::mem::take(&mut self.span).saturating_sub(1);
                return self.row().into_iter().for_each(|row| row.resize(row.len() + spanned, String::new()));
            }
            _ => return,
        };
        match self.row().and_then(|row| row.last_mut()) {
            Some(cell) => *cell = format!("{}\n{block}", cell.trim()),
            None => self.text += &format!("{}\n\n", block.trim_end()),
        }
    }
}
