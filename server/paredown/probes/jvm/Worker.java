package paredown;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.*;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.*;
import javax.tools.*;

/**
 * Compiles and runs one candidate after another, in the user's JDK (8 or later).
 *
 * <p>Each line on one pipe asks for what a file says, in lines of "KEY value". The reply on the other
 * is the exit status that a build would have, and "spent" if this process cannot go on.
 */
public final class Worker {
    public interface Launcher {
        /** The methods to run, by class; an empty set stands for all. */
        void run(Map<Class<?>, Set<String>> tests, Report report);
    }

    /** Libraries keep hold of old class loaders. */
    private static final int MOST_RUNS = 100;

    private final Map<String, List<String>> request = new HashMap<>();

    public static void main(String[] file) throws IOException {
        String[] pipes = System.getenv("PAREDOWN_PIPES").split(" ");
        InputStream requests = new FileInputStream("/dev/fd/" + pipes[0]);
        OutputStream replies = new FileOutputStream("/dev/fd/" + pipes[1]);
        for (int runs = 1; requests.read() >= 0; runs++) {
            Worker worker = new Worker();
            for (String line : Files.readAllLines(Paths.get(file[0]))) {
                String[] pair = line.split(" ", 2);
                worker.all(pair[0]).add(pair[1]);
            }
            replies.write((worker.answer() + (runs < MOST_RUNS ? "" : " spent") + "\n").getBytes(UTF_8));
        }
        Runtime.getRuntime().halt(0);
    }

    private List<String> all(String key) {
        return request.computeIfAbsent(key, absent -> new ArrayList<>());
    }

    private String answer() {
        try {
            if (!all("source").isEmpty() && !compile()) return "1";
            if (all("launcher").isEmpty()) return "0";
            Set<Thread> before = Thread.getAllStackTraces().keySet();
            int status = runTests().hasFailures ? 1 : 0;
            for (Thread thread : Thread.getAllStackTraces().keySet()) {
                if (!before.contains(thread) && !thread.isDaemon()) return status + " spent";
            }
            return "" + status;
        } catch (Throwable trouble) {
            trouble.printStackTrace();
            return "70 spent";
        }
    }

    private boolean compile() throws IOException {
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        // Given a listener, as by Maven, javac spells types in full.
        DiagnosticListener<JavaFileObject> listener =
                all("listen").isEmpty() ? null : Worker::printError;
        try (StandardJavaFileManager files = javac.getStandardFileManager(listener, null, null)) {
            Iterable<? extends JavaFileObject> sources =
                    files.getJavaFileObjectsFromStrings(all("source"));
            return javac.getTask(null, files, listener, all("option"), null, sources).call();
        }
    }

    private static void printError(Diagnostic<? extends JavaFileObject> said) {
        if (said.getKind() != Diagnostic.Kind.ERROR) return;
        String file = said.getSource() == null ? "javac" : said.getSource().getName();
        System.err.println(file + ":" + said.getLineNumber() + ": error: " + said.getMessage(null));
    }

    private Report runTests() throws Exception {
        List<URL> path = new ArrayList<>();
        for (String entry : all("classpath")) path.add(new File(entry).toURI().toURL());
        Launcher launcher =
                (Launcher) Class.forName(all("launcher").get(0)).getConstructor().newInstance();
        Report report = new Report();
        Runnable restore = savedState();
        try (URLClassLoader loader = new URLClassLoader(path.toArray(new URL[0]), new OnlyJUnit())) {
            Thread.currentThread().setContextClassLoader(loader);
            Map<Class<?>, Set<String>> tests = new LinkedHashMap<>();
            for (String test : all("test")) {
                List<String> parts = Arrays.asList(test.split("#", 2));
                try {
                    tests.computeIfAbsent(loader.loadClass(parts.get(0)), c -> new HashSet<>())
                            .addAll(parts.subList(1, parts.size()));
                } catch (ClassNotFoundException gone) {
                    continue;
                }
            }
            System.out.println("Running tests " + all("test"));
            launcher.run(tests, report);
        } finally {
            restore.run();
        }
        Files.write(Paths.get(all("report").get(0)), report.toString().getBytes(UTF_8));
        return report;
    }

    /** What tests commonly change in the JDK, whose classes are not loaded afresh. */
    private static Runnable savedState() {
        Properties properties = (Properties) System.getProperties().clone();
        Locale locale = Locale.getDefault();
        TimeZone zone = TimeZone.getDefault();
        InputStream in = System.in;
        PrintStream out = System.out, err = System.err;
        return () -> {
            System.setProperties(properties);
            Locale.setDefault(locale);
            TimeZone.setDefault(zone);
            System.setIn(in);
            System.setOut(out);
            System.setErr(err);
            Thread.currentThread().setContextClassLoader(ClassLoader.getSystemClassLoader());
            Thread.interrupted();
        };
    }

    /** JUnit stays loaded. All else, and so every static field, is new in each run. */
    private static final class OnlyJUnit extends ClassLoader {
        OnlyJUnit() {
            super(getSystemClassLoader().getParent());
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (name.matches("(junit|org\\.(junit|hamcrest|opentest4j|apiguardian))\\..*")) {
                URL found = getSystemResource(name.replace('.', '/') + ".class");
                if (found != null && found.getProtocol().equals("jar")) {
                    return getSystemClassLoader().loadClass(name);
                }
            }
            throw new ClassNotFoundException(name);
        }
    }
}
