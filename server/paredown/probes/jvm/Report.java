package paredown;

import java.io.PrintWriter;
import java.io.StringWriter;

/** JUnit XML, with names as Surefire spells them. A case with no name is its whole class. */
public final class Report {
    private final StringBuffer cases = new StringBuffer();
    volatile boolean hasFailures;

    void passed(String owner, String name) {
        add(owner, name, "");
    }

    void skipped(String owner, String name, String reason) {
        add(owner, name, "<skipped>" + escaped(reason == null ? "" : reason) + "</skipped>");
    }

    void failed(String owner, String name, Throwable thrown) {
        StringWriter stack = new StringWriter();
        thrown.printStackTrace(new PrintWriter(stack));
        String type = escaped(thrown.getClass().getName());
        add(owner, name, "<failure type=\"" + type + "\">" + escaped("" + stack) + "</failure>");
        hasFailures = true;
    }

    @Override
    public String toString() {
        return "<testsuite>\n" + cases + "</testsuite>\n";
    }

    private void add(String owner, String name, String body) {
        String names = "classname=\"" + escaped(owner) + "\" name=\"" + escaped(name) + "\"";
        cases.append("<testcase " + names + ">" + body + "</testcase>\n");
    }

    private static String escaped(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
                .replace("\"", "&quot;");
    }
}
