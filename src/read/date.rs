//! Dates, however they are spelled.

use std::str::FromStr;

use jiff::civil::Date;

use super::ReadCause;

const MONTHS: [&str; 12] = [
    "JANUARY",
    "FEBRUARY",
    "MARCH",
    "APRIL",
    "MAY",
    "JUNE",
    "JULY",
    "AUGUST",
    "SEPTEMBER",
    "OCTOBER",
    "NOVEMBER",
    "DECEMBER",
];
const WEEKDAYS: [&str; 7] = ["MON", "TUE", "WED", "THU", "FRI", "SAT", "SUN"];

/// The order of the numbers in a date such as `01/02/03`. It parses from `dmy`, `mdy` or `ymd`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum DateOrder {
    /// Day, month, year.
    DayFirst,
    /// Month, day, year.
    MonthFirst,
    /// Year, month, day.
    YearFirst,
}

impl FromStr for DateOrder {
    type Err = ReadCause;

    fn from_str(text: &str) -> Result<Self, ReadCause> {
        match &text.to_ascii_lowercase()[..] {
            "dmy" => Ok(Self::DayFirst),
            "mdy" => Ok(Self::MonthFirst),
            "ymd" => Ok(Self::YearFirst),
            _ => Err(ReadCause::InvalidDateOrder(text.to_owned())),
        }
    }
}

/// Parses the dates of one column, which share an order.
#[derive(Default)]
pub(super) struct Dates {
    order: Option<DateOrder>,
    latest_text: String,
    latest: Option<f64>,
}

impl Dates {
    pub fn new(order: Option<DateOrder>) -> Self {
        Self {
            order,
            ..Self::default()
        }
    }

    /// Seconds from 1970 to the date in `text`, which is in capitals; `None` if it holds none.
    pub fn parse(&mut self, text: &str) -> Result<Option<f64>, ReadCause> {
        if text != self.latest_text {
            let epoch = Date::constant(1970, 1, 1);
            self.latest = self
                .date(text)?
                .map(|date| date.duration_since(epoch).as_secs_f64());
            text.clone_into(&mut self.latest_text);
        }
        Ok(self.latest)
    }

    fn date(&mut self, text: &str) -> Result<Option<Date>, ReadCause> {
        use DateOrder::{DayFirst, MonthFirst, YearFirst};
        let mut fields: Vec<_> = text
            .split(['-', '/', '.', ',', ' '])
            .filter(|field| !field.is_empty() && !WEEKDAYS.iter().any(|day| field.starts_with(day)))
            .collect();
        if let [compact] = fields[..]
            && compact.len() == 8
            && compact.is_ascii()
        {
            fields = vec![&compact[..4], &compact[4..6], &compact[6..]];
        }
        let Ok(fields) = <[&str; 3]>::try_from(fields) else {
            return Ok(None);
        };
        let read = |order| in_order(fields, order);
        let has_word = fields.iter().any(|field| month_named(field).is_some());
        // Where points part a date or its month is a word, the year is last unless it is in full.
        let orders: &[_] = match self.order {
            _ if fields[0].len() == 4 && month_named(fields[0]).is_none() => &[YearFirst],
            _ if has_word => &[DayFirst, MonthFirst],
            Some(order) => return Ok(read(order)),
            None if text.contains('.') => &[DayFirst],
            None => &[DayFirst, MonthFirst, YearFirst],
        };
        let possible: Vec<_> = orders
            .iter()
            .filter_map(|&order| Some((order, read(order)?)))
            .collect();
        if possible.windows(2).any(|pair| pair[0].1 != pair[1].1) {
            return Err(ReadCause::AmbiguousDate(text.to_owned()));
        }
        if let ([(order, _)], 3) = (&possible[..], orders.len()) {
            self.order = Some(*order);
        }
        Ok(possible.first().map(|&(_, date)| date))
    }
}

fn month_named(field: &str) -> Option<i8> {
    let mut months = (1..).zip(MONTHS);
    Some(
        months
            .find(|(_, name)| field.len() >= 3 && name.starts_with(field))?
            .0,
    )
}

fn in_order([first, second, third]: [&str; 3], order: DateOrder) -> Option<Date> {
    let (year, month, day) = match order {
        DateOrder::DayFirst => (third, second, first),
        DateOrder::MonthFirst => (third, first, second),
        DateOrder::YearFirst => (first, second, third),
    };
    let year = match (year.len(), year.parse().ok()?) {
        (4, year) => year,
        // The rule of POSIX.
        (2, year @ ..69) => 2000 + year,
        (2, year) => 1900 + year,
        _ => return None,
    };
    let month = month_named(month).or_else(|| month.parse().ok())?;
    Date::new(year, month, day.parse().ok()?).ok()
}
