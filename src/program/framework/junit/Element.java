package ojudge;

/** An element of the report's XML. */
final class Element {
    private static final int LONGEST_TEXT = 4000;

    private final String tag;
    private final StringBuilder attributes = new StringBuilder();
    private final StringBuilder content = new StringBuilder();

    Element(String tag) {
        this.tag = tag;
    }

    /** An empty value is left out. */
    Element with(String attribute, String value) {
        if (!value.isEmpty()) {
            attributes.append(' ').append(attribute).append("=\"").append(escape(value)).append('"');
        }
        return this;
    }

    Element add(Element child) {
        content.append(child);
        return this;
    }

    Element addText(String text) {
        content.append(escape(text));
        return this;
    }

    @Override
    public String toString() {
        return "<" + tag + attributes + ">" + content + "</" + tag + ">";
    }

    private static String escape(String text) {
        StringBuilder escaped = new StringBuilder();
        text.codePoints().limit(LONGEST_TEXT).forEach(point -> {
            if (point == '\n' || point == '\t' || "<>&\"".indexOf(point) >= 0) {
                escaped.append("&#").append(point).append(';');
            } else {
                boolean isAllowed = point >= ' ' && point < 0xd800 || point >= 0xe000 && point < 0xfffe || point > 0xffff;
                escaped.appendCodePoint(isAllowed ? point : '?');
            }
        });
        return escaped.toString();
    }
}
