import java.nio.file.Path;
import org.neo4j.configuration.connectors.BoltConnector;
import org.neo4j.dbms.api.DatabaseManagementServiceBuilder;
import org.neo4j.configuration.GraphDatabaseSettings;

/** Opens an imported database in this process, with no listener, and prints the rows of each query. */
public class Neo4jQuery {
    public static void main(String[] args) {
        var service = new DatabaseManagementServiceBuilder(Path.of(args[0]))
                .setConfig(BoltConnector.enabled, false)
                .setConfig(GraphDatabaseSettings.udc_enabled, false)
                .build();
        try (var transaction = service.database("neo4j").beginTx()) {
            for (int i = 1; i < args.length; i++) {
                transaction.execute(args[i]).forEachRemaining(row -> System.out.println(row.get("row")));
            }
        } finally {
            service.shutdown();
        }
    }
}
