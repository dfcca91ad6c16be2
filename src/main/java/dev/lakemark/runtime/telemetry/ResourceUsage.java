package dev.lakemark.runtime.telemetry;

import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import oshi.SystemInfo;
import oshi.software.os.OSProcess;

/**
 * The cumulative resource usage of a set of processes.
 *
 * @param peakBytes the peak resident memory since the previous sample
 */
record ResourceUsage(long cpuMillis, long readBytes, long writtenBytes, long peakBytes) {
  private static final ResourceUsage NONE = new ResourceUsage(0, 0, 0, 0);

  private static final boolean HAS_PROC = new File("/proc/self/io").canRead();

  /** Linux reports CPU time to user space in ticks of 10 ms, on every architecture. */
  static final int MILLIS_PER_TICK = 10;

  /** The index in {@code stat}, after the command name, of utime, stime, cutime and cstime. */
  private static final int FIRST_CPU_FIELD = 11;

  private static final int CPU_FIELD_COUNT = 4;
  private static final int MAX_PROC_FILE_BYTES = 8192;

  /** Takes a sample and resets the peak. A process that has exited counts as zero. */
  static ResourceUsage sample(List<Long> processIds) {
    ResourceUsage sum = NONE;
    for (long processId : processIds) {
      sum = sum.plus(HAS_PROC ? fromProc(processId) : fromOshi(processId));
    }
    return sum;
  }

  /** Returns the current resident memory, without resetting the peak. */
  static long readResidentBytes(long processId) {
    return HAS_PROC
        ? parseField(readProcFile(processId, "status"), "VmRSS:") * 1024
        : fromOshi(processId).peakBytes;
  }

  private ResourceUsage plus(ResourceUsage other) {
    return new ResourceUsage(
        cpuMillis + other.cpuMillis,
        readBytes + other.readBytes,
        writtenBytes + other.writtenBytes,
        peakBytes + other.peakBytes);
  }

  private static ResourceUsage fromProc(long processId) {
    String io = readProcFile(processId, "io");
    long peakBytes = parseField(readProcFile(processId, "status"), "VmHWM:") * 1024;
    try (OutputStream out = new FileOutputStream("/proc/" + processId + "/clear_refs")) {
      // Resets the high-water mark.
      out.write('5');
    } catch (IOException _) {
      // The process has exited.
    }
    return new ResourceUsage(
        readCpuMillis(processId), parseField(io, "rchar:"), parseField(io, "wchar:"), peakBytes);
  }

  /** Returns the CPU time so far, or 0 if the process has exited. */
  static long readCpuMillis(long processId) {
    if (!HAS_PROC) {
      return fromOshi(processId).cpuMillis;
    }
    String stat = readProcFile(processId, "stat");
    String[] fields =
        stat.substring(stat.lastIndexOf(')') + 1)
            .strip()
            .split(" ", FIRST_CPU_FIELD + CPU_FIELD_COUNT + 1);
    long ticks = 0;
    for (int index = FIRST_CPU_FIELD; index < fields.length - 1; index++) {
      ticks += Long.parseLong(fields[index]);
    }
    return ticks * MILLIS_PER_TICK;
  }

  /** Returns an empty string if the process has exited. */
  static String readProcFile(long processId, String name) {
    try (InputStream in = new FileInputStream("/proc/" + processId + "/" + name)) {
      return new String(in.readNBytes(MAX_PROC_FILE_BYTES), StandardCharsets.ISO_8859_1);
    } catch (IOException _) {
      return "";
    }
  }

  private static long parseField(String text, String name) {
    int start = text.indexOf(name);
    return start < 0
        ? 0
        : Long.parseLong(StringUtils.getDigits(text.substring(start, text.indexOf('\n', start))));
  }

  /** Used only without /proc, since OSHI takes milliseconds per sample and reports no peak. */
  private static ResourceUsage fromOshi(long processId) {
    OSProcess process = new SystemInfo().getOperatingSystem().getProcess((int) processId);
    return process == null
        ? NONE
        : new ResourceUsage(
            process.getUserTime() + process.getKernelTime(),
            process.getBytesRead(),
            process.getBytesWritten(),
            process.getResidentMemory());
  }
}
