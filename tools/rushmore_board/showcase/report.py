"""A sample PDF. It is not compressed, so that a search for its words means something."""

PATIENT = "Wilhelmina Okonkwo-Straub"
_FINDINGS = (
    "The lungs are clear, and the heart is of a normal size.",
    "A small nodule in the right upper lobe has not changed.",
    "There is no effusion, and the bones are unremarkable.",
)
_WIDTH, _HEIGHT = 420, 440


def _page(number: int) -> bytes:
    lines = [f"Patient: {PATIENT}", *_FINDINGS[number % 3 :], *_FINDINGS[: number % 3]]
    text = " ".join(f"({line}) Tj 0 -20 Td" for line in lines)
    pulse = " ".join(f"{40 + 17 * n} {120 + (n * n * number) % 83} l" for n in range(21))
    return (
        f"BT /F 24 Tf 40 380 Td (Ward report, day {number}) Tj /F 11 Tf 0 -36 Td {text} ET"
        f" 0.8 0.1 0.2 RG 2 w 40 120 m {pulse} S"
    ).encode()


def pdf(pages: int) -> bytes:
    """One page for each day of an invented patient's stay."""
    first_page = 4
    kids = " ".join(f"{first_page + 2 * n} 0 R" for n in range(pages))
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Count {pages} /Kids [{kids}] /MediaBox [0 0 {_WIDTH} {_HEIGHT}]"
        " /Resources << /Font << /F 3 0 R >> >> >>".encode(),
        b"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    ]
    for content in map(_page, range(1, pages + 1)):
        objects.append(b"<< /Type /Page /Parent 2 0 R /Contents %d 0 R >>" % (len(objects) + 2))
        objects.append(b"<< /Length %d >>\nstream\n%s\nendstream" % (len(content), content))

    body, table = b"%PDF-1.4\n", b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)
    for number, content in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(body)
        body += b"%d 0 obj\n%s\nendobj\n" % (number, content)
    trailer = b"trailer\n<< /Size %d /Root 1 0 R >>\nstartxref\n%d\n%%%%EOF\n"
    return body + table + trailer % (len(objects) + 1, len(body))
