package dev.alterflow.activities.mysql.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.common.base.Splitter;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnels;
import dev.alterflow.activities.mysql.key.Key;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The keys of one transaction whose outcome is not known yet, in memory or else in a temporary
 * file. Once nothing more is added, several threads may read it.
 */
final class KeySpool implements AutoCloseable {
  /** About a thousand keys; hundreds of prepared transactions may hold so much each. */
  private static final long MEMORY_BYTES = 200_000;

  private static final int FILTERED_KEYS = 1_000_000;

  private record Change(Key key, boolean inserted) {}

  private record Spill(FileChannel file, BloomFilter<Integer> hashes) {}

  private final List<Change> recent = new ArrayList<>();
  private final RangeSet<Long> undone = TreeRangeSet.create();
  private long recentBytes;
  private long spilled;
  private @Nullable Spill spill;

  void add(Key key, boolean inserted) {
    if (isMemoryFull()) {
      spill();
    }
    recent.add(new Change(key, inserted));
    recentBytes += ChangedKeys.weight(key);
  }

  long size() {
    return spilled + recent.size();
  }

  boolean isMemoryFull() {
    return recentBytes >= MEMORY_BYTES;
  }

  /** Notes that the changes from this one on were rolled back, so that they inserted nothing. */
  void undoFrom(long first) {
    undone.add(Range.closedOpen(first, size()));
  }

  boolean contains(Key key) {
    boolean mayBeSpilled = spill != null && spill.hashes().mightContain(key.hashCode());
    return recent.stream().anyMatch(change -> change.key().equals(key))
        || (mayBeSpilled && anySpilled((index, change) -> change.key().equals(key)));
  }

  /** Gives each key, and whether it was inserted. */
  void forEach(BiConsumer<Key, Boolean> action) {
    Visitor visitor =
        (index, change) -> {
          action.accept(change.key(), change.inserted() && !undone.contains(index));
          return false;
        };
    anySpilled(visitor);
    for (int i = 0; i < recent.size(); i++) {
      visitor.stopsAt(spilled + i, recent.get(i));
    }
  }

  @Override
  public void close() {
    try {
      if (spill != null) {
        spill.file().close();
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private void spill() {
    try {
      if (spill == null) {
        Path path = Files.createTempFile("alterflow-keys", null);
        spill =
            new Spill(
                FileChannel.open(path, READ, WRITE, DELETE_ON_CLOSE),
                BloomFilter.create(Funnels.integerFunnel(), FILTERED_KEYS));
      }
      DataOutputStream out =
          new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(spill.file())));
      for (Change change : recent) {
        byte[] literals = String.join(",", change.key().literals()).getBytes(UTF_8);
        out.writeInt(literals.length);
        out.write(literals);
        out.writeBoolean(change.inserted());
        spill.hashes().put(change.key().hashCode());
      }
      out.flush();
    } catch (IOException e) {
      throw failure(e);
    }
    spilled += recent.size();
    recent.clear();
    recentBytes = 0;
  }

  private boolean anySpilled(Visitor visitor) {
    if (spill == null) {
      return false;
    }
    DataInputStream in = new DataInputStream(new BufferedInputStream(new Replay(spill.file())));
    try {
      for (long index = 0; index < spilled; index++) {
        // No literal holds a comma: strings are in hexadecimal.
        String literals = new String(in.readNBytes(in.readInt()), UTF_8);
        Key key = new Key(Splitter.on(',').splitToList(literals));
        if (visitor.stopsAt(index, new Change(key, in.readBoolean()))) {
          return true;
        }
      }
      return false;
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private static AlterflowException failure(IOException cause) {
    return new AlterflowException(
        ErrorCode.INTERNAL,
        "Cannot keep the keys of a large transaction in %s: %s. Check its space and permissions"
            .formatted(System.getProperty("java.io.tmpdir"), cause),
        cause);
  }

  private interface Visitor {
    boolean stopsAt(long index, Change change);
  }

  /** Reads the file from its start, whatever other readers do. */
  private static final class Replay extends InputStream {
    private final FileChannel file;
    private long position;

    Replay(FileChannel file) {
      this.file = file;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) == 1 ? one[0] & 0xFF : -1;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      int count = file.read(ByteBuffer.wrap(into, offset, length), position);
      position += Math.max(count, 0);
      return count;
    }
  }
}
