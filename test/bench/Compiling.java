import java.nio.file.*;
import java.util.*;
import javax.tools.*;

/** Has javac compile a part of the JDK's own source again and again. Takes src.zip, a folder to write to, and seconds. */
public class Compiling {
  public static void main(String[] args) throws Exception {
    Path folder = Path.of(args[1]);
    List<String> command = new ArrayList<>(List.of("-d", folder + "/classes", "-nowarn", "-proc:none"));
    command.addAll(List.of("--patch-module", "java.xml=" + folder + "/java.xml"));
    try (FileSystem zip = FileSystems.newFileSystem(Path.of(args[0]))) {
      for (Path file : Files.walk(zip.getPath("java.xml")).toList()) {
        if (!file.toString().endsWith(".java") || file.endsWith("module-info.java")) continue;
        Path copy = folder.resolve(file.toString());
        Files.createDirectories(copy.getParent());
        command.add(Files.copy(file, copy, StandardCopyOption.REPLACE_EXISTING).toString());
      }
    }
    long end = System.currentTimeMillis() + 1000L * Integer.parseInt(args[2]);
    while (System.currentTimeMillis() < end)
      if (ToolProvider.getSystemJavaCompiler().run(null, null, null, command.toArray(String[]::new)) != 0)
        throw new IllegalStateException("The source did not compile.");
  }
}
