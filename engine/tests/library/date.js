same(new Date().toISOString(), "2020-01-01T00:00:00.000Z");
same([8.64e15, -8.64e15, -1].map(time => new Date(time).toISOString()), ["+275760-09-13T00:00:00.000Z", "-271821-04-20T00:00:00.000Z", "1969-12-31T23:59:59.999Z"]);
same([new Date(8.64e15 + 1).getTime(), new Date(NaN).toJSON(), Date.UTC(99, 12, 0)], [NaN, null, Date.parse("1999-12-31")]);
throws(RangeError, () => new Date(NaN).toISOString());

const date = new Date(2024, 1, 29, 13, 5, 9);
same([date.getDay(), date.toUTCString(), date.toDateString()], [4, "Thu, 29 Feb 2024 13:05:09 GMT", "Thu Feb 29 2024"]);
const spellings = [`${date}`, date.toUTCString(), "2024-02-29T14:35:09+01:30", "February 29, 2024 1:05:09 PM", "2/29/2024 12:05:09 GMT-0100", "2024-02-29 13:05:09"];
for (const text of spellings) same([text, Date.parse(text)], [text, +date]);
for (const text of ["", "soon", "2024-13-01", "-000000-01-01T00:00Z", "2024-01-01T24:01Z"]) same([text, Date.parse(text)], [text, NaN]);
date.setFullYear(2100);
date.setMinutes(61, 0);
same(date.toISOString(), "2100-03-01T14:01:00.000Z");

const hourIn = (zone) => new Date(`Mon, 25 Dec 1995 00:30:00 ${zone}`).getUTCHours();
same(["EST", "CDT", "MST", "pdt", "XST"].map(hourIn), [5, 5, 7, 7, NaN]);
