package dev.lakemark.dataset.custom;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakemark.io.AtomicFiles;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.engine.WriteRequest.Form;
import dev.lakemark.spi.engine.WriteRequest.Kind;
import dev.lakemark.spi.suite.Query;
import dev.lakemark.spi.suite.StatementKind;
import dev.lakemark.spi.table.Column;
import dev.lakemark.spi.table.ColumnType;
import dev.lakemark.spi.table.TableSchema;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WriteStatementTest {
  private static final List<TableSchema> TABLES =
      Stream.of("orders", "sample")
          .map(name ->
              TableSchema.of(
                  name, new Column("id", ColumnType.BIGINT), new Column("Note", ColumnType.TEXT)))
          .toList();

  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          insert into orders select * from sample                                  | INSERT | 0 | false | false
          insert into orders (id, note) values (1, 'now() insert into x')          | INSERT | 0 | false | false
          insert into orders (note, id) with s as (select 'a', 1) select * from s  | INSERT | 0 | false | true
          insert into orders (select * from sample)                                | INSERT | 0 | false | false
          update orders set id = extract(day from now) where note is distinct from '' | UPDATE | 0 | false | false
          update orders set id = 1 from sample where sample.id = orders.id         | UPDATE | 0 | true  | false
          delete from orders                                                       | DELETE | 0 | false | false
          delete from orders using sample where sample.current_date = orders.id    | DELETE | 0 | true  | false
          delete from orders where id in (select id from sample)                   | DELETE | 0 | true  | false
          merge into orders t using (select 1 id) s on t.id = s.id when not matched then insert (id) values (1) | MERGE | 0 | false | false
          merge into orders using sample s on true when matched and s.id > 0 then delete when matched then update set id = (select 1) | MERGE | 2 | true | false
          """)
  void formIsRecognized(
      String sql, Kind kind, int rowActionCount, boolean hasJoin, boolean mapsColumns) {
    WriteStatement statement = load(sql);

    assertThat(statement.table().name()).isEqualTo("orders");
    assertThat(statement.form()).isEqualTo(new Form(kind, rowActionCount, hasJoin, mapsColumns));
  }

  @Test
  void statementStartsWithItsKeywordAndHasALowerCaseTarget() {
    assertThat(load("-- Daily\n/* job */ DELETE FROM Orders WHERE Note = 'A';").sql())
        .isEqualTo("DELETE FROM orders WHERE Note = 'A'");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          select 1                                                        | must be one INSERT INTO
          truncate orders                                                 | must be one INSERT INTO
          insert overwrite orders select * from sample                    | must be one INSERT INTO
          with s as (select 1) insert into orders select * from s         | Move its WITH clause
          delete from orders; delete from sample                          | has 2 statements
          delete from customers                                           | writes to customers, but
          delete from prod.orders                                         | writes to prod.orders, but
          insert into orders.branch_main values (1, 'a')                  | writes to orders.branch_main, but
          insert into orders with d as (delete from sample returning *) from d | has delete in line 1, which could write outside orders
          delete from orders where id in (with c as (copy sample to 'f') from c) | has copy in line 1
          insert into orders select * from query('select 1')              | has query in line 1
          insert into orders from ducklake_expire_snapshots('lake')       | has ducklake_expire_snapshots
          update orders set note = NOW()                                  | has now in line 1, so its result differs
          update orders set note = current_date                           | has current_date
          update orders set note = uuid() where random() < 0.5            | has uuid
          insert into orders select * from sample using sample 10 percent | has sample
          """)
  void invalidStatementIsRejectedWithItsFileName(String sql, String message) {
    assertThatThrownBy(() -> load(sql))
        .isInstanceOf(UsageException.class)
        .hasMessageStartingWith(directory + "/change.sql ")
        .hasMessageContaining(message);
  }

  @Test
  void overrideMayChangeTheKindButNotTheTarget() {
    Path override = directory.resolve("spark/change.sql");
    AtomicFiles.writeString(override, "update orders set id = 1");
    assertThat(load("delete from orders").form().kind()).isEqualTo(Kind.UPDATE);

    AtomicFiles.writeString(override, "delete from sample");
    assertThatThrownBy(() -> load("delete from orders"))
        .hasMessageStartingWith(override + " writes to sample, but the common text");

    AtomicFiles.writeString(directory.resolve("spark/change.py"), "def query(source): pass");
    assertThatThrownBy(() -> load("delete from orders"))
        .hasMessageContaining("change.py must be one INSERT INTO");
  }

  private WriteStatement load(String sql) {
    var write =
        new Query(
            "shop",
            "change",
            Map.of(),
            _ -> Optional.of(sql),
            directory.toString(),
            StatementKind.WRITE);
    return WriteStatement.load(write, List.of("spark"), TABLES);
  }
}
