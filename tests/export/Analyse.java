import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import org.apache.lucene.analysis.*;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.analysis.standard.StandardTokenizer;
import org.apache.lucene.analysis.synonym.*;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;

/**
 * The manual's analyser, built as Elasticsearch builds it from the synonyms file args[0]. For each
 * line of stdin it prints the tokens without the synonyms, a tab, and the tokens with them.
 */
public class Analyse {
    public static void main(String[] args) throws Exception {
        Analyzer plain = new StandardAnalyzer(CharArraySet.EMPTY_SET);
        SolrSynonymParser parser = new SolrSynonymParser(true, true, plain);
        parser.parse(Files.newBufferedReader(Path.of(args[0])));
        SynonymMap rules = parser.build();
        Analyzer phrased = new Analyzer() {
            protected TokenStreamComponents createComponents(String field) {
                Tokenizer source = new StandardTokenizer();
                TokenStream lowered = new LowerCaseFilter(source);
                return new TokenStreamComponents(source, new SynonymFilter(lowered, rules, false));
            }
        };
        var in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        var out = new PrintStream(System.out, false, StandardCharsets.UTF_8);
        for (String line; (line = in.readLine()) != null; ) {
            out.println(tokens(plain, line) + "\t" + tokens(phrased, line));
        }
        out.flush();
    }

    static String tokens(Analyzer analyzer, String text) throws IOException {
        List<String> found = new ArrayList<>();
        try (TokenStream stream = analyzer.tokenStream("text", text)) {
            CharTermAttribute term = stream.addAttribute(CharTermAttribute.class);
            for (stream.reset(); stream.incrementToken(); ) found.add(term.toString());
            stream.end();
        }
        return String.join(" ", found);
    }
}
