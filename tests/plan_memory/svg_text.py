"""Parses an SVG file, and prints the name and the text of each element."""

import sys
from xml.etree import ElementTree

for element in ElementTree.parse(sys.argv[1]).iter():
    print(element.tag.rpartition("}")[2], (element.text or "").strip())
