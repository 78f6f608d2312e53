"""Fill in a blank sheet, as a person would."""

import csv

import openpyxl


def fill(form, path, **columns):
    """Save a copy with these columns' first cells set: as xlsx, or as CSV with semicolons."""
    book = openpyxl.load_workbook(form)
    header = [cell.value for cell in book.active[2]]
    for name, values in columns.items():
        for number, value in enumerate(values, start=3):
            book.active.cell(number, header.index(name) + 1).value = value
    if path.suffix == ".xlsx":
        book.save(path)
    else:
        with open(path, "w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file, delimiter=";").writerows(book.active.values)
    return path
