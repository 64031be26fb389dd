"""`slt book`: the course as a PDF. What any PDF needs is in `slt_teach._paper`."""
