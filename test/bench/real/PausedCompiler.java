// `java PausedCompiler.java FILE CLASS`: compiles FILE, and waits for ever once CLASS has been analysed.
import com.sun.source.util.JavacTask;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import java.util.concurrent.Semaphore;
import javax.tools.ToolProvider;

public class PausedCompiler {
  public static void main(String[] args) {
    var javac = ToolProvider.getSystemJavaCompiler();
    var files = javac.getStandardFileManager(null, null, null);
    var task = (JavacTask) javac.getTask(null, files, null, null, null, files.getJavaFileObjects(args[0]));
    task.addTaskListener(new TaskListener() {
      @Override
      public void finished(TaskEvent event) {
        if (event.getKind() != TaskEvent.Kind.ANALYZE) return;
        if (!event.getTypeElement().getSimpleName().contentEquals(args[1])) return;
        System.out.println("paused");
        new Semaphore(0).acquireUninterruptibly();
      }
    });
    task.call();
  }
}
