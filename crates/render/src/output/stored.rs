//! Goes through a long table fast. Its order jumps all over the runs' memory, and waiting for that takes longer than
//! the work.

use wattsheet_core::Table;

use crate::output::sheet::Sheet;

/// A table with its rows in the order in which their runs are stored.
pub struct Stored<'a> {
    table: Table<'a>,
    /// Each row's place in the true order.
    places: Vec<usize>,
}

impl<'a> Stored<'a> {
    /// The same rows as `table`.
    pub fn of(table: &Table<'a>) -> Self {
        let addresses = table.rows.iter().map(|row| std::ptr::from_ref(row.run()).addr());
        let mut pairs: Vec<(usize, usize)> = addresses.zip(0..).collect();
        pairs.sort_unstable_by_key(|&(address, _)| address);
        let places: Vec<usize> = pairs.into_iter().map(|(_, place)| place).collect();
        let mut stored = table.clone();
        for (row, &place) in stored.rows.iter_mut().zip(&places) {
            row.clone_from(&table.rows[place]);
        }
        Stored { table: stored, places }
    }

    /// For whatever does not depend on the order.
    pub fn table(&self) -> &Table<'a> {
        &self.table
    }

    /// The Markdown table in its true order. `write_rows` gives all the [rows](Sheet::markdown_rows) of a sheet, in
    /// any number of parts.
    pub fn markdown(&self, write_rows: &dyn Fn(&Sheet) -> Vec<String>) -> String {
        let sheet = Sheet::of_table(&self.table);
        let parts = write_rows(&sheet);
        // Escaping leaves no line end in a cell.
        let mut lines = vec![""; self.places.len()];
        for (line, &place) in parts.iter().flat_map(|part| part.split_inclusive('\n')).zip(&self.places) {
            lines[place] = line;
        }
        let mut text = sheet.markdown_head();
        text.reserve(parts.iter().map(String::len).sum());
        text.extend(lines);
        text
    }
}
